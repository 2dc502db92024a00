#include "src/analysis/methods/tally.h"

namespace candor {
namespace {

// For a diff of files that give amounts but not their samples.
constexpr double kAssumedNsPerWait = 1e6;
constexpr double kAssumedNsPerSample = 1e7;

// The weight of one sample, where the file does not count them.
double AssumedSample(const EventLedger& entry) {
  const double interval = std::max<double>(entry.interval, 1);
  const EventInfo& info = InfoOf(entry.event);
  const double usual =
      info.IsPeriodic() ? kAssumedNsPerSample
      : info.IsDuration()
          ? kAssumedNsPerWait
          : std::max<double>(InfoOf(info.origin.value_or(info.event)).usual_interval, 1);
  if (!entry.is_bare) return interval > 1 ? interval : usual;
  return entry.has_counts && info.IsPeriodic() ? interval : interval * usual;
}

// A sample of weight w that was taken with probability p adds w^2 (1 - p), as Horvitz and Thompson
// have it, and stands for 1 / p objects or waits. So what was sure to be taken adds nothing: a wait
// from the threshold up, an array of many intervals, anything at an interval of zero.
double SamplingVariance(const Sample& sample, const EventLedger& entry, double variance) {
  if (!entry.has_counts || entry.is_event_unknown) return 0;
  const EventInfo& info = InfoOf(entry.event);
  if (info.IsPeriodic()) return variance;
  if (entry.is_bare) return 0;
  const bool is_wait = info.IsDuration();
  const auto count = static_cast<double>(sample.count);
  // The things of a count all weigh one.
  if (info.unit == Unit::kCount) {
    const bool took_all = entry.LongestInterval() <= 1 && entry.engine != "imported";
    return took_all || sample.weight <= sample.count
               ? 0
               : (1 - count / static_cast<double>(sample.weight)) * variance;
  }
  // Other recorders leave short waits out, and do not sample them.
  const double if_not_told = is_wait && entry.engine == "imported" ? 0 : 1;
  const double by_chance = sample.objects > 0 ? 1 - count / sample.objects : if_not_told;
  // A row may mix large objects with small ones, so it gets credit only if nearly all are large.
  const bool is_large = by_chance < 0.05 && sample.weight >= 3 * count * entry.interval;
  if (!is_wait && !is_large) return variance;
  constexpr double kRounding = 1e-6;
  if (by_chance < kRounding) return 0;
  // Of a group of threads, whose waits were not timed.
  if (is_wait && sample.objects == 0) return by_chance * variance;
  // A row may hold long waits too, but each that was sampled weighs the threshold.
  const auto threshold = static_cast<double>(entry.LongestInterval());
  return by_chance * (is_wait ? std::min(variance, count * threshold * threshold) : variance);
}

}  // namespace

Tally TallyOf(const Sample& sample, const EventLedger& entry) {
  const auto weight = static_cast<double>(sample.weight);
  const double variance = entry.is_bare || !entry.has_counts
                              ? weight * AssumedSample(entry)
                              : weight * weight / std::max<double>(sample.count, 1);
  return {weight, variance, SamplingVariance(sample, entry, variance)};
}

// By the delta method the variance is ((1 - p)^2 V(part) + p^2 V(rest)) / whole^2, which for n
// equal samples is p (1 - p) / n.
double ShareMargin(const Tally& part, const Tally& whole) {
  if (whole.weight <= 0 || whole.sampling_variance <= 0) return 0;
  const double p = part.weight / whole.weight;
  const double variance =
      (1 - p) * (1 - p) * part.sampling_variance + p * p * (whole - part).sampling_variance;
  // That is zero at 0% and 100%, where Wilson's interval still reaches z^2 / (n + z^2).
  const double samples = whole.weight * whole.weight / whole.sampling_variance;
  const double at_the_ends = kZ95 * kZ95 / (samples + kZ95 * kZ95);
  return std::max(kZ95 * std::sqrt(variance) / whole.weight, at_the_ends);
}

}  // namespace candor
