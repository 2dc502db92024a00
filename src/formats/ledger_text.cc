#include "src/formats/ledger_text.h"

#include <fmt/format.h>

#include "src/formats/numbers.h"

namespace candor {

std::string EventSummary(const EventLedger& entry) {
  const EventInfo& info = InfoOf(entry.event);
  std::string line = fmt::format("{} ({}): {} samples", info.name, entry.engine, entry.Taken());
  if (entry.Taken() == 0) return line;
  line += fmt::format(", {} whole", entry.whole);
  for (const auto& [reason, samples] : entry.incomplete) {
    line += fmt::format(", {} {}", samples, reason);
  }
  line += fmt::format(", {} dropped; they stand for {}", entry.dropped,
                      info.unit == Unit::kCount ? Counted(entry.sampled_total, info.Thing())
                                                : CoarseAmount(info.unit, entry.sampled_total));
  if (entry.metered_total.value_or(0) > 0) {
    line += fmt::format(", {} of {}",
                        Percent(static_cast<double>(entry.sampled_total) / *entry.metered_total),
                        info.meter);
  }
  return line;
}

std::string CostSummary(const Ledger& ledger) {
  return fmt::format(
      "Candor used {} of CPU and {}{}", CoarseAmount(Unit::kTime, ledger.own_cpu_ns),
      CoarseAmount(Unit::kBytes, ledger.own_memory_bytes),
      ledger.duration_ns > 0 ? " in " + CoarseAmount(Unit::kTime, ledger.duration_ns) : "");
}

}  // namespace candor
