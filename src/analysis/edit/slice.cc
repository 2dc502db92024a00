#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/recount.h"
#include "src/analysis/edit/sample_copier.h"
#include "src/profile/stretch.h"

namespace candor {
namespace {

// The timeline begins while the samplers start, and the duration after that.
constexpr int64_t kUsualStartUpNs = 500'000'000;

std::vector<Warning> SliceWarnings(const Profile& profile) {
  std::vector<Warning> warnings = profile.ledger.warnings;
  if (const int64_t step_ns = profile.timeline.step_ns; step_ns > 0) {
    AddOnce(warnings, {"coarse_slice",
                       fmt::format("times are known to {} ms, and so are the ends of this part of "
                                   "the recording",
                                   (step_ns - 1) / 1'000'000 + 1),
                       "",
                       {{"step_ns", step_ns}}});
  }
  const int64_t span_ns = profile.timeline.end_ns - profile.timeline.start_ns;
  if (const int64_t recorded_ns = profile.ledger.duration_ns;
      recorded_ns > 0 && span_ns - recorded_ns > span_ns / 20 + kUsualStartUpNs) {
    AddOnce(
        warnings,
        {"gaps",
         "the recording has gaps, and the duration of this part includes any that fall within it"});
  }
  for (const EventLedger& entry : profile.ledger.events) {
    const EventInfo& info = InfoOf(entry.event);
    if (!info.IsGauge()) continue;
    AddOnce(warnings,
            {"uncut_gauge", fmt::format("'{}' shows the end of the whole recording", info.name),
             info.name});
  }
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
      start_ns, end_ns, whole.step_ns, {}, SpansBetween(whole.spans, from_ns, to_ns)};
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
    if (InfoOf(sample.event).IsGauge()) builder.AddSample(copier.Translate(sample));
  }

  // A recording that was stopped for a while, or merged, lasts less than its timeline spans.
  const int64_t recorded_ns =
      profile.ledger.duration_ns > 0 ? profile.ledger.duration_ns : INT64_MAX;
  Profile slice =
      std::move(builder).Finish({.events = {},
                                 .duration_ns = std::min(end_ns - start_ns, recorded_ns),
                                 .own_memory_bytes = profile.ledger.own_memory_bytes,
                                 .warnings = SliceWarnings(profile)});
  Recount(profile.ledger, slice, true);
  return slice;
}

}  // namespace candor
