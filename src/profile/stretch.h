#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "src/profile/profile.h"
#include "src/profile/thread_groups.h"

// What has a duration, and so can lie partly inside a span of time.
namespace candor {

// Whether samples stand for a stretch of their thread's time, which is as long as their weight and
// ends at their time. Those of an event that `is_elapsed` do, unless they are shorter than the step
// that they were added up in. All others lie wholly at their time.
inline bool IsStretch(Event event, int64_t count, int64_t weight, int64_t step_ns) {
  return InfoOf(event).is_elapsed && count > 0 && weight > 0 && weight / count >= step_ns;
}

inline bool IsStretch(const Profile& profile, const Moment& moment) {
  const Sample& sample = profile.samples[moment.sample];
  return !IsGroup(profile.threads[sample.thread].tid) &&
         IsStretch(sample.event, moment.count, moment.weight, profile.timeline.step_ns);
}

// The part of a stretch from one time to another, which weighs nothing if there is none. A sample
// that is partly inside counts as one. `Stretch` has the fields of a Moment.
template <typename Stretch>
Stretch Clipped(Stretch whole, int64_t from_ns, int64_t to_ns) {
  Stretch part = whole;
  const int64_t start_ns = std::max(whole.time_ns - whole.weight, from_ns);
  part.time_ns = std::min(whole.time_ns, to_ns);
  part.weight = start_ns < part.time_ns ? part.time_ns - start_ns : 0;
  part.count = static_cast<decltype(part.count)>(
      (__int128_t{whole.count} * part.weight + whole.weight - 1) / whole.weight);
  if (part.count != whole.count) part.objects = whole.objects / whole.count * part.count;
  return part;
}

// The parts of the spans from one time until just before another. Calls stay whole, as they are
// chosen by their length.
inline std::vector<Span> SpansBetween(const std::vector<Span>& spans, int64_t from_ns,
                                      int64_t to_ns) {
  std::vector<Span> parts;
  for (Span span : spans) {
    const int64_t start_ns = std::max(span.time_ns, from_ns);
    const int64_t end_ns = span.time_ns + span.duration_ns;
    if (start_ns >= to_ns || (span.time_ns < from_ns && end_ns <= from_ns)) continue;
    if (!span.IsCall()) {
      span.time_ns = start_ns;
      span.duration_ns = std::min(end_ns, to_ns) - start_ns;
      span.inner_ns = std::min(span.inner_ns, span.duration_ns);
    }
    parts.push_back(std::move(span));
  }
  return parts;
}

}  // namespace candor
