#include "src/formats/read/jfr_live_objects.h"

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
  for (auto& [event, state] : recording)
    state.recorded_since_ns = CheckedSum(state.recorded_since_ns, chunk.ledger.duration_ns);
  for (EventLedger& entry : chunk.ledger.events) {
    if (InfoOf(entry.event).IsGauge())
      recording[entry.event] = {std::exchange(entry, WithoutSamples(entry))};
  }
  for (const Sample& sample : chunk.live) recording[sample.event].samples.push_back(sample);
}

void JfrLiveObjects::AddTo(BoundedBuilder& builder, LedgerSum& ledger) const {
  for (const Recording& recording : recordings_) {
    for (const auto& [event, state] : recording) {
      for (const Sample& sample : state.samples) builder.AddSample(sample);
      ledger.Add({.events = {state.account}, .warnings = {}}, Relation::kOtherJvm);
      if (state.recorded_since_ns == 0) continue;
      ledger.Warn({"stale_gauge",
                   "the live " + std::string(InfoOf(event).things) + " are those of " +
                       std::to_string(state.recorded_since_ns / 1'000'000'000) +
                       " s before the file ends",
                   InfoOf(event).name,
                   {{"age_ns", state.recorded_since_ns}}});
    }
  }
}

}  // namespace candor
