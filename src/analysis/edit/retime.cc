#include "src/analysis/edit/retime.h"

namespace candor {
namespace {

Durations DurationsOfMoments(const Profile& profile, Event event) {
  Durations durations;
  for (const Moment& moment : profile.timeline.moments) {
    const Sample& sample = profile.samples[moment.sample];
    if (sample.event != event || moment.count != 1) continue;
    std::string_view subject = Durations::kOthers;
    if (sample.stack != StackTree::kEmpty) {
      const Frame& leaf = profile.frames[profile.stacks.Leaf(sample.stack)];
      if (leaf.kind == FrameKind::kClass) subject = profile.functions[leaf.function].name;
    }
    durations.Add(subject, moment.weight, moment.objects);
  }
  return durations;
}

}  // namespace

void Retime(const Ledger& whole, Profile& part) {
  for (EventLedger& entry : part.ledger.events) {
    const Durations& all = whole.Find(entry.event)->durations;
    if (all.by_subject.empty()) continue;
    int64_t weight = 0;
    for (const Sample& sample : part.samples)
      weight += sample.event == entry.event ? sample.weight : 0;
    entry.durations =
        all.Covers(weight) || all.are_stated ? all : DurationsOfMoments(part, entry.event);
    if (!entry.durations.Covers(weight)) entry.durations = {};
  }
}

}  // namespace candor
