#include "src/formats/read/jfr_live_objects.h"

#include <algorithm>
#include <string>
#include <utility>

#include "src/formats/read/limits.h"

namespace candor {

void JfrLiveObjects::TakeFrom(ExactChunk& chunk) {
  if (chunk.is_first || recordings_.empty()) {
    if (current_end_ns_ != 0) others_by_end_[current_end_ns_] = current_;
    const auto earlier = others_by_end_.extract(chunk.start_ns);
    current_ = earlier ? earlier.mapped() : recordings_.size();
    if (!earlier) recordings_.emplace_back();
    kTableLimit.Check(recordings_.size());
  }
  current_end_ns_ = chunk.end_ns;

  Recording& recording = recordings_[current_];
  const auto entry = std::ranges::find(chunk.ledger.events, Event::kLive, &EventLedger::event);
  if (entry == chunk.ledger.events.end()) {
    recording.recorded_since_ns = CheckedSum(recording.recorded_since_ns, chunk.ledger.duration_ns);
    return;
  }
  recording = {std::exchange(*entry, WithoutSamples(*entry)), std::move(chunk.live)};
}

void JfrLiveObjects::AddTo(BoundedBuilder& builder, LedgerSum& ledger) const {
  for (const Recording& recording : recordings_) {
    if (!recording.account) continue;
    for (const Sample& sample : recording.samples) builder.AddSample(sample);
    ledger.Add({.events = {*recording.account}, .warnings = {}}, Relation::kOtherJvm);
    if (recording.recorded_since_ns == 0) continue;
    ledger.Warn({"stale_gauge",
                 "the live objects are those of " +
                     std::to_string(recording.recorded_since_ns / 1'000'000'000) +
                     " s before the file ends",
                 InfoOf(recording.account->event).name,
                 {{"age_ns", recording.recorded_since_ns}}});
  }
}

}  // namespace candor
