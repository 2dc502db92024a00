// How an Aggregator keeps histograms of how long things took.

#include "src/processor/aggregator.h"

namespace candor {

void Aggregator::AddDuration(Durations& durations, const Journal::Entry& entry,
                             std::optional<int64_t> stated_ns) {
  if (entry.key.reason == Reason::kDropped) {
    durations.weight += entry.weight;
    return;
  }
  const StackId stack = entry.key.stack;
  durations.Add(stack == StackTree::kEmpty ? Durations::kOthers
                                           : stacks_.Frames().SubjectOf(stacks_.Tree().Leaf(stack)),
                entry.weight, entry.objects, stated_ns);
}

void Aggregator::ExportDurations(Tap& tap, const Query& query, int64_t from_ns, Ledger& ledger) {
  for (EventLedger& account : ledger.events) {
    const auto& kept = query.tap == kWholeTap ? tap.recent_durations : tap.earlier_durations;
    const auto all = kept.find(account.event);
    if (all == kept.end() || account.Taken() == 0) continue;
    if (all->second.weight == account.sampled_total) {
      account.durations = all->second;
    } else if (query.last && !all->second.are_stated) {
      // The last part is known only if none of its samples have been added up.
      Durations part;
      const int64_t step_ns = tap.recent.StepFrom(std::max(from_ns, tap.start_ns));
      for (const Journal::Entry& entry : tap.recent.Entries()) {
        if (entry.key.event == account.event && entry.time_ns >= from_ns &&
            (entry.count == 1 || entry.key.reason == Reason::kDropped)) {
          AddDuration(part, entry.Since(from_ns, step_ns), std::nullopt);
        }
      }
      if (part.Covers(account.sampled_total)) account.durations = std::move(part);
    }
  }
}

}  // namespace candor
