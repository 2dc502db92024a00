#include "src/analysis/edit/recount.h"

#include <map>
#include <string>

#include "src/analysis/edit/retime.h"

namespace candor {
namespace {

// Counts the samples of an event as the agent would have: the outermost marker of each says why it
// is not whole.
void RecountEvent(const Profile& part, const EventLedger& original, EventLedger& entry) {
  // A later release's reasons have no code here, so their markers are found by name.
  std::map<std::string, std::string> uncoded;
  for (const auto& [name, samples] : original.incomplete) {
    if (FindReason(name) == Reason::kNone) uncoded[MarkerName(name)] = name;
  }
  for (const Sample& sample : part.samples) {
    if (sample.event != entry.event) continue;
    std::string reason(sample.stack == StackTree::kEmpty ? NameOf(Reason::kNoJavaFrames) : "");
    for (StackId at = sample.stack; at != StackTree::kEmpty; at = part.stacks.Caller(at)) {
      const Frame& frame = part.frames[part.stacks.Leaf(at)];
      if (frame.kind != FrameKind::kMarker) continue;
      const auto other = uncoded.find(part.functions[frame.function].name);
      const std::string marked(other == uncoded.end() ? NameOf(frame.reason) : other->second);
      if (frame.reason == Reason::kDropped || original.incomplete.contains(marked)) reason = marked;
    }
    entry.sampled_total += sample.weight;
    (FindReason(reason) == Reason::kDropped ? entry.dropped
     : original.incomplete.contains(reason) ? entry.incomplete[reason]
                                            : entry.whole) += sample.count;
  }
}

}  // namespace

void Recount(const Ledger& original, Profile& part, bool keeps_gauges) {
  part.ledger.events.clear();
  for (const EventLedger& before : original.events) {
    if (InfoOf(before.event).IsGauge()) {
      if (keeps_gauges) part.ledger.events.push_back(before);
      continue;
    }
    EventLedger entry{before.event, before.engine, before.interval};
    entry.Resemble(before);
    RecountEvent(part, before, entry);
    part.ledger.events.push_back(std::move(entry));
  }
  Retime(original, part);
}

}  // namespace candor
