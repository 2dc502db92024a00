#include "src/formats/read/ledger_sum.h"

#include <algorithm>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/read/limits.h"

namespace candor {

void LedgerSum::Warn(const std::string& warning) {
  if (warnings_.insert(warning).second) total_.warnings.push_back(warning);
  kRemarkLimit.Check(warnings_.size());
}

void LedgerSum::AddEvent(const EventLedger& entry) {
  std::set<std::string>& engines = engines_.at(static_cast<size_t>(entry.event));
  const bool is_new_engine = !entry.engine.empty() && engines.insert(entry.engine).second;
  kRemarkLimit.Check(engines.size());
  const auto sum = std::ranges::find(total_.events, entry.event, &EventLedger::event);
  if (sum == total_.events.end()) return total_.events.push_back(entry);

  sum->Resemble(entry);
  if (is_new_engine) sum->engine.append(sum->engine.empty() ? "" : "+").append(entry.engine);
  if (sum->interval != entry.interval) {
    Warn("the " + std::string(InfoOf(entry.event).name) +
         " samples were taken at different intervals; the shortest is given");
    sum->interval = std::min(sum->interval, entry.interval);
  }
  for (const auto& [reason, samples] : entry.incomplete) sum->incomplete[reason] += samples;
  kRemarkLimit.Check(sum->incomplete.size());
  sum->whole += entry.whole;
  sum->dropped += entry.dropped;
  sum->sampled_total = CheckedSum(sum->sampled_total, entry.sampled_total);
  if (sum->metered_total && entry.metered_total) {
    sum->metered_total = CheckedSum(*sum->metered_total, *entry.metered_total);
  } else {
    sum->metered_total.reset();
  }
}

void LedgerSum::Add(const Ledger& period) {
  for (const std::string& warning : period.warnings) Warn(warning);
  for (const EventLedger& entry : period.events) {
    // If this fits, so do its parts.
    int64_t& taken = taken_.at(static_cast<size_t>(entry.event));
    taken = CheckedSum(taken, CheckedSum(entry.whole, entry.dropped));
    for (const auto& [reason, samples] : entry.incomplete) taken = CheckedSum(taken, samples);
    AddEvent(entry);
  }
  total_.duration_ns = CheckedSum(total_.duration_ns, period.duration_ns);
  total_.own_cpu_ns = CheckedSum(total_.own_cpu_ns, period.own_cpu_ns);
  total_.own_memory_bytes = std::max(total_.own_memory_bytes, period.own_memory_bytes);
}

}  // namespace candor
