#include "src/formats/read/timeline_fault.h"

#include <algorithm>
#include <cmath>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/read/limits.h"

namespace candor {
namespace {

bool HasTimesInRange(const Timeline& timeline) {
  return std::max(timeline.end_ns, timeline.step_ns) < kEndOfTimeNs &&
         std::ranges::all_of(timeline.spans, [](const Span& span) {
           return std::max(span.time_ns, span.duration_ns) < kEndOfTimeNs;
         });
}

}  // namespace

std::optional<const char*> FindTimelineFault(const Profile& profile) {
  if (!profile.timeline.IsKnown()) return std::nullopt;
  if (!HasTimesInRange(profile.timeline)) return "a time is out of range";
  const std::vector<Sample>& samples = profile.samples;
  std::vector<Sample> sums(samples.size());
  for (const Moment& moment : profile.timeline.moments) {
    if (InfoOf(samples[moment.sample].event).IsGauge()) return "live objects have a moment";
    Sample& sum = sums[moment.sample];
    sum.count += moment.count;
    sum.weight = CheckedSum(sum.weight, moment.weight);
    sum.objects += moment.objects;
  }
  // Objects are fractions, whose sum depends on the order and the precision of adding.
  constexpr double kRounding = 1e-4;
  for (size_t i = 0; i < samples.size(); ++i) {
    const Sample& sample = samples[i];
    if (InfoOf(sample.event).IsGauge()) continue;
    if (sums[i].count != sample.count || sums[i].weight != sample.weight ||
        std::abs(sums[i].objects - sample.objects) > kRounding * sample.objects) {
      return "a sample's moments do not add up to it";
    }
  }
  return std::nullopt;
}

}  // namespace candor
