#include "src/formats/html/page_timeline.h"

#include <algorithm>
#include <span>
#include <vector>

#include "src/profile/stretch.h"

namespace candor {
namespace {

constexpr int64_t kMostBuckets = 600;
constexpr int64_t kMillisecondNs = 1'000'000;

// A cell is one sample's weight in one bucket, and takes up to about 8 bytes. Past this many,
// buckets widen, as long as there are over kEnoughBuckets.
constexpr int64_t kMostCells = 500'000;
constexpr int64_t kEnoughBuckets = 120;

// How long after the timeline's start its steps begin. The first is cut short by that start.
int64_t PhaseOfSteps(const Profile& profile) {
  const Timeline& timeline = profile.timeline;
  if (timeline.step_ns == 0) return 0;
  const auto first = std::ranges::find_if(timeline.moments, [&](const Moment& moment) {
    return moment.time_ns > timeline.start_ns && !IsStretch(profile, moment);
  });
  if (first == timeline.moments.end()) return 0;
  return (first->time_ns - timeline.start_ns) % timeline.step_ns;
}

// The first is longer by the phase, and the last takes what is left over.
struct Buckets {
  Buckets(const Timeline& timeline, int64_t phase, int64_t width)
      : start_ns(timeline.start_ns),
        span_ns(timeline.end_ns - timeline.start_ns),
        phase_ns(phase),
        width_ns(width),
        count(std::max<int64_t>((span_ns - phase) / width, 1)) {}

  int64_t Of(int64_t time_ns) const {
    return std::clamp<int64_t>((time_ns - start_ns - phase_ns) / width_ns, 0, count - 1);
  }
  int64_t Edge(int64_t bucket) const {
    if (bucket == 0) return start_ns;
    return start_ns + (bucket == count ? span_ns : phase_ns + bucket * width_ns);
  }

  int64_t start_ns;
  int64_t span_ns;
  int64_t phase_ns;
  int64_t width_ns;
  int64_t count;
};

// Calls `visit(samples, weights)` for each bucket in turn, with the samples that weigh something in
// it and their weights by sample. A stretch is shared among the buckets that it touches.
template <typename Visit>
void ForEachBucket(const Profile& profile, const Buckets& buckets, Visit visit) {
  const std::vector<Moment>& moments = profile.timeline.moments;
  std::vector<std::vector<const Moment*>> beginning(buckets.count);
  for (const Moment& moment : moments) {
    if (!IsStretch(profile, moment)) continue;
    const int64_t first = buckets.Of(std::max(moment.time_ns - moment.weight, buckets.start_ns));
    if (first < buckets.Of(moment.time_ns)) beginning[first].push_back(&moment);
  }

  std::vector<const Moment*> under_way;
  std::vector<uint32_t> samples;
  std::vector<int64_t> weights(profile.samples.size());
  auto next = moments.begin();
  for (int64_t bucket = 0; bucket < buckets.count; ++bucket) {
    const auto add = [&](const Moment& moment) {
      const int64_t weight =
          IsStretch(profile, moment)
              ? Clipped(moment, buckets.Edge(bucket), buckets.Edge(bucket + 1)).weight
              : moment.weight;
      if (weight > 0 && weights[moment.sample] == 0) samples.push_back(moment.sample);
      weights[moment.sample] += weight;
    };
    const auto ends_here = [&](const Moment* moment) {
      return buckets.Of(moment->time_ns) <= bucket;
    };
    std::erase_if(under_way, ends_here);
    under_way.insert(under_way.end(), beginning[bucket].begin(), beginning[bucket].end());
    for (const Moment* const moment : under_way) add(*moment);
    for (; next != moments.end() && ends_here(&*next); ++next) add(*next);
    visit(samples, weights);
    for (const uint32_t sample : samples) weights[sample] = 0;
    samples.clear();
  }
}

int64_t CountCells(const Profile& profile, const Buckets& buckets) {
  int64_t cells = 0;
  ForEachBucket(profile, buckets,
                [&](const auto& samples, const auto&) { cells += std::ssize(samples); });
  return cells;
}

// Buckets narrower than the sampling interval, or that split steps, would draw a comb.
Buckets ChooseBuckets(const Profile& profile) {
  const Timeline& timeline = profile.timeline;
  int64_t interval_ns = 0;
  for (const EventLedger& entry : profile.ledger.events) {
    if (InfoOf(entry.event).IsPeriodic()) interval_ns = std::max(interval_ns, entry.interval);
  }
  const int64_t phase_ns = PhaseOfSteps(profile);
  for (int64_t unit_ns = timeline.step_ns > 0 ? timeline.step_ns : kMillisecondNs;; unit_ns *= 10) {
    for (const int64_t factor : {1, 2, 5}) {
      const Buckets buckets(timeline, phase_ns, unit_ns * factor);
      // With so few, it is also the last width that is sure not to overflow.
      if (buckets.count <= 10) return buckets;
      if (buckets.count > kMostBuckets || buckets.width_ns < interval_ns) continue;
      if (buckets.count <= kEnoughBuckets || CountCells(profile, buckets) <= kMostCells)
        return buckets;
    }
  }
}

// A pause is counted where it begins, and its time is shared among the buckets that it touches.
void WritePauses(const Timeline& timeline, const Buckets& buckets, PageStream& page) {
  std::vector<int64_t> counts(buckets.count);
  std::vector<int64_t> paused_ns(buckets.count);
  for (const Span& pause : timeline.SpansIf(&Span::IsPause)) {
    const int64_t end_ns = pause.time_ns + pause.duration_ns;
    if (end_ns < timeline.start_ns || pause.time_ns > timeline.end_ns) continue;
    ++counts[buckets.Of(pause.time_ns)];
    for (int64_t i = buckets.Of(pause.time_ns); i <= buckets.Of(end_ns); ++i) {
      paused_ns[i] +=
          std::min(end_ns, buckets.Edge(i + 1)) - std::max(pause.time_ns, buckets.Edge(i));
    }
  }
  for (int64_t i = 0; i < buckets.count; ++i) {
    page.Packed(counts[i]);
    page.Packed(paused_ns[i]);
  }
}

void WriteCells(std::span<uint32_t> samples, const std::vector<int64_t>& sums, PageStream& page) {
  std::ranges::sort(samples);
  page.Packed(std::ssize(samples));
  uint32_t last_sample = 0;
  int64_t last_weight = 0;
  for (const uint32_t sample : samples) {
    // Weights often repeat, so a bit of the distance says whether a new one follows.
    const bool differs = sums[sample] != last_weight;
    page.Packed(int64_t{sample - last_sample} * 2 + (differs ? 1 : 0));
    if (differs) page.Packed(sums[sample]);
    last_sample = sample;
    last_weight = sums[sample];
  }
}

}  // namespace

void WriteBucketedTimeline(const Profile& profile, PageStream& page) {
  const Buckets buckets = ChooseBuckets(profile);
  page.Packed(buckets.start_ns / kMillisecondNs);
  page.Packed(buckets.span_ns);
  page.Packed(buckets.phase_ns);
  page.Packed(buckets.width_ns);
  page.Packed(buckets.count);
  WritePauses(profile.timeline, buckets, page);
  ForEachBucket(profile, buckets,
                [&](auto& samples, const auto& sums) { WriteCells(samples, sums, page); });
}

}  // namespace candor
