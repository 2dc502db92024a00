#pragma once

#include <algorithm>
#include <cmath>

#include "src/profile/profile.h"

namespace candor {

// Standard deviations on each side of a 95% interval.
inline constexpr double kZ95 = 1.96;

// Collapsed stacks give an allocation's bytes but not its samples. This is the agent's default.
inline constexpr double kAssumedBytesPerSample = 512 * 1024;
inline constexpr double kAssumedNsPerWait = 1e6;

// A sum of samples. If they arrive at random, the variance of the sum of their weights is estimated
// by the sum of the squares.
struct Tally {
  // As many equal samples would be as exact (Kish): 100 of 512 KiB and one of 50 MiB are worth 4.
  double EffectiveSamples() const { return variance > 0 ? weight * weight / variance : 0; }

  Tally& operator+=(const Tally& other) {
    weight += other.weight;
    variance += other.variance;
    return *this;
  }
  Tally operator-(const Tally& part) const {
    return {std::max(weight - part.weight, 0.0), std::max(variance - part.variance, 0.0)};
  }
  Tally Times(double factor) const { return {weight * factor, variance * factor * factor}; }

  double weight = 0;
  double variance = 0;
};

inline Tally TallyOf(const Sample& sample, const EventLedger& entry) {
  const auto weight = static_cast<double>(sample.weight);
  if (!entry.is_bare) return {weight, weight * weight / std::max<double>(sample.count, 1)};
  const double unit = std::max<double>(entry.interval, 1);
  return {weight, weight * unit *
                      (InfoOf(entry.event).CountsBytes() ? kAssumedBytesPerSample
                       : entry.event == Event::kLock     ? kAssumedNsPerWait
                                                         : 1)};
}

// Half the 95% interval of p = part / whole. By the delta method its variance is
// ((1 - p)^2 V(part) + p^2 V(rest)) / whole^2, which for n equal samples is p (1 - p) / n.
inline double ShareMargin(const Tally& part, const Tally& whole) {
  if (whole.weight <= 0) return 0;
  const double p = part.weight / whole.weight;
  const double variance = (1 - p) * (1 - p) * part.variance + p * p * (whole - part).variance;
  // That is zero at 0% and 100%, where Wilson's interval still reaches z^2 / (n + z^2).
  const double at_the_ends = kZ95 * kZ95 / (whole.EffectiveSamples() + kZ95 * kZ95);
  return std::max(kZ95 * std::sqrt(variance) / whole.weight, at_the_ends);
}

}  // namespace candor
