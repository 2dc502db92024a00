#include <algorithm>
#include <stdexcept>
#include <string>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/sample_copier.h"
#include "src/profile/stretch.h"

namespace candor {
namespace {

// The timeline begins while the samplers start, and the duration after that.
constexpr int64_t kUsualStartUpNs = 500'000'000;

// Counts a sample as the agent would have: its outermost marker says why it is not whole.
void Recount(const Profile& profile, const Sample& sample, const EventLedger& original,
             EventLedger& entry) {
  entry.sampled_total += sample.weight;
  std::string reason = sample.stack == StackTree::kEmpty ? "no_Java_frames" : "";
  for (StackId at = sample.stack; at != StackTree::kEmpty; at = profile.stacks.Caller(at)) {
    const Frame& frame = profile.frames[profile.stacks.Leaf(at)];
    const std::string& name = profile.functions[frame.function].name;
    if (frame.kind != FrameKind::kMarker || name.size() < 2) continue;
    const std::string marked = name.substr(1, name.size() - 2);
    if (marked == "dropped" || original.incomplete.contains(marked)) reason = marked;
  }
  (reason == "dropped"                    ? entry.dropped
   : original.incomplete.contains(reason) ? entry.incomplete[reason]
                                          : entry.whole) += sample.count;
}

void Recount(const Ledger& original, Profile& slice) {
  for (const EventLedger& before : original.events) {
    if (before.event == Event::kLive) {
      slice.ledger.events.push_back(before);
      continue;
    }
    EventLedger entry{before.event, before.engine, before.interval};
    entry.Resemble(before);
    for (const Sample& sample : slice.samples) {
      if (sample.event == entry.event) Recount(slice, sample, before, entry);
    }
    slice.ledger.events.push_back(std::move(entry));
  }
}

std::vector<std::string> SliceWarnings(const Profile& profile) {
  std::vector<std::string> warnings = profile.ledger.warnings;
  const auto warn = [&](const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  };
  if (const int64_t step_ns = profile.timeline.step_ns; step_ns > 0) {
    warn("times are known to " + std::to_string((step_ns - 1) / 1'000'000 + 1) +
         " ms, and so are the ends of this part of the recording");
  }
  const int64_t span_ns = profile.timeline.end_ns - profile.timeline.start_ns;
  if (const int64_t recorded_ns = profile.ledger.duration_ns;
      recorded_ns > 0 && span_ns - recorded_ns > span_ns / 20 + kUsualStartUpNs) {
    warn("the recording has gaps, and the duration of this part includes any that fall within it");
  }
  if (profile.ledger.Find(Event::kLive) != nullptr)
    warn("'live' shows the end of the whole recording");
  return warnings;
}

}  // namespace

Profile Slice(const Profile& profile, int64_t from_ns, int64_t to_ns) {
  const Timeline& whole = profile.timeline;
  if (!whole.IsKnown())
    throw std::runtime_error("the profile does not tell when samples were taken");
  const int64_t start_ns = std::clamp(from_ns, whole.start_ns, whole.end_ns);
  const int64_t end_ns = std::clamp(to_ns, start_ns, whole.end_ns);

  ProfileBuilder builder;
  SampleCopier copier(profile, builder);
  builder.Times() = {
      start_ns, end_ns, whole.step_ns, {}, PausesBetween(whole.pauses, from_ns, to_ns)};
  for (Moment moment : whole.moments) {
    if (IsStretch(profile, moment)) {
      moment = Clipped(moment, from_ns, to_ns);
      if (moment.weight == 0) continue;
    } else if (moment.time_ns < from_ns || moment.time_ns >= to_ns) {
      continue;
    }
    Sample part = profile.samples[moment.sample];
    part.count = moment.count;
    part.weight = moment.weight;
    part.objects = moment.objects;
    builder.AddSampleAt(std::max(moment.time_ns, start_ns), copier.Translate(part));
  }
  for (const Sample& sample : profile.samples) {
    if (sample.event == Event::kLive) builder.AddSample(copier.Translate(sample));
  }

  // A recording that was stopped for a while, or merged, lasts less than its timeline spans.
  const int64_t recorded_ns =
      profile.ledger.duration_ns > 0 ? profile.ledger.duration_ns : INT64_MAX;
  Profile slice =
      std::move(builder).Finish({.events = {},
                                 .duration_ns = std::min(end_ns - start_ns, recorded_ns),
                                 .own_memory_bytes = profile.ledger.own_memory_bytes,
                                 .warnings = SliceWarnings(profile)});
  Recount(profile.ledger, slice);
  return slice;
}

}  // namespace candor
