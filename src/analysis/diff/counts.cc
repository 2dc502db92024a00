#include "src/analysis/diff/counts.h"

#include <numbers>

namespace candor {
namespace {

// Against the share of samples that should be from the second recording.
double Deviance(const Counts& counts, double share) {
  const auto term = [](double seen, double expected) {
    return seen > 0 && expected > 0 ? 2 * seen * std::log(seen / expected) : 0;
  };
  return term(counts.before, counts.Sum() * (1 - share)) + term(counts.after, counts.Sum() * share);
}

// The statistic runs high on a handful of samples; the divisor follows Williams's correction.
double SignedRoot(double deviance, double samples, double sign) {
  return std::copysign(std::sqrt(std::max(deviance, 0.0) / (1 + 1 / samples)), sign);
}

}  // namespace

Counts CountsOf(const Tally& before, const Tally& after, double before_unit, double after_unit) {
  const Tally a = before.Times(1 / before_unit);
  const Tally b = after.Times(1 / after_unit);
  if (a.variance + b.variance <= 0) return {};
  const double lightness = (a.weight + b.weight) / (a.variance + b.variance);
  return {a.weight * lightness, b.weight * lightness};
}

double SamplingVariance(const Counts& counts, double ratio) {
  return (1 + ratio) * (1 + ratio) / (ratio * counts.Sum());
}

Counts Discounted(const Counts& counts, double ratio, double spread) {
  if (counts.Sum() <= 0) return {};
  const double kept = 1 / (1 + spread * spread / SamplingVariance(counts, ratio));
  return {counts.before * kept, counts.after * kept};
}

double Score(const Counts& part, const Counts& baseline) {
  const double fewer = std::min(part.Sum(), baseline.Sum());
  if (fewer <= 0) return 0;
  const double share = (part.after + baseline.after) / (part.Sum() + baseline.Sum());
  return SignedRoot(Deviance(part, share) + Deviance(baseline, share), fewer,
                    part.after - share * part.Sum());
}

double Score(const Counts& part, double ratio) {
  if (part.Sum() <= 0) return 0;
  return SignedRoot(Deviance(part, ratio / (1 + ratio)), part.Sum(),
                    part.after - ratio * part.before);
}

double CriticalScore(double probability) {
  double low = 0;
  double high = 16;
  for (int step = 0; step < 20; ++step) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) > probability ? low : high) = middle;
  }
  return high;
}

}  // namespace candor
