#include "src/formats/ledger_text.h"

#include <fmt/format.h>

#include <cmath>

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
  return InfoOf(event).unit == "bytes" ? Bytes(count) : Nanoseconds(count);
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
  return fmt::format("Candor used {} of CPU and {} in {}", Nanoseconds(ledger.own_cpu_ns),
                     Bytes(ledger.own_memory_bytes), Nanoseconds(ledger.duration_ns));
}

std::vector<std::string> Doubts(const EventLedger& entry) {
  const EventInfo& info = InfoOf(entry.event);
  std::vector<std::string> doubts;
  if (entry.dropped > 0) {
    doubts.push_back(fmt::format(
        "{} {} samples came faster than they could be kept; they are under [dropped]. A longer "
        "interval or a smaller depth helps",
        entry.dropped, info.name));
  }
  const int64_t metered = entry.metered_total.value_or(0);
  // With fewer intervals than this, chance alone could explain a gap of a tenth.
  constexpr int64_t kEnoughIntervals = 1000;
  if (metered > 0 && metered / kEnoughIntervals >= entry.interval) {
    const double percent = Percent(entry.sampled_total, metered);
    if (std::abs(percent - 100) > 10) {
      doubts.push_back(fmt::format("the {} samples stand for {:.0f}% of {}, so shares may be off",
                                   info.name, percent, info.meter));
    }
  }
  return doubts;
}

}  // namespace candor
