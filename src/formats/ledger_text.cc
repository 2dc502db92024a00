#include "src/formats/ledger_text.h"

#include <fmt/format.h>

namespace candor {
namespace {

double Percent(int64_t part, int64_t whole) {
  return 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string Nanoseconds(int64_t count) {
  const auto value = static_cast<double>(count);
  return value < 1e9 ? fmt::format("{:.0f} ms", value / 1e6) : fmt::format("{:.2f} s", value / 1e9);
}

std::string Bytes(int64_t count) {
  const double mebibytes = static_cast<double>(count) / (1 << 20);
  return mebibytes < 1024 ? fmt::format("{:.1f} MiB", mebibytes)
                          : fmt::format("{:.2f} GiB", mebibytes / 1024);
}

std::string Amount(Event event, int64_t count) {
  return InfoOf(event).unit == Unit::kBytes ? Bytes(count) : Nanoseconds(count);
}

}  // namespace

std::string EventSummary(const EventLedger& entry) {
  const EventInfo& info = InfoOf(entry.event);
  std::string line = fmt::format("{} ({}): {} samples", info.name, entry.engine, entry.Taken());
  if (entry.Taken() == 0) return line;
  line += fmt::format(", {} whole", entry.whole);
  for (const auto& [reason, samples] : entry.incomplete) {
    line += fmt::format(", {} {}", samples, reason);
  }
  line += fmt::format(", {} dropped; they stand for {}", entry.dropped,
                      Amount(entry.event, entry.sampled_total));
  if (entry.metered_total.value_or(0) > 0) {
    line += fmt::format(", {:.1f}% of {}", Percent(entry.sampled_total, *entry.metered_total),
                        info.meter);
  }
  return line;
}

std::string CostSummary(const Ledger& ledger) {
  return fmt::format("Candor used {} of CPU and {}{}", Nanoseconds(ledger.own_cpu_ns),
                     Bytes(ledger.own_memory_bytes),
                     ledger.duration_ns > 0 ? " in " + Nanoseconds(ledger.duration_ns) : "");
}

}  // namespace candor
