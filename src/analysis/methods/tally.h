#pragma once

#include <algorithm>
#include <cmath>

#include "src/profile/profile.h"

namespace candor {

// Standard deviations on each side of a 95% interval.
inline constexpr double kZ95 = 1.96;

// A sum of samples. If they arrive at random, the variance of the sum of their weights is estimated
// by the sum of the squares.
struct Tally {
  // As many equal samples would be as exact (Kish): 100 of 512 KiB and one of 50 MiB are worth 4.
  double EffectiveSamples() const { return variance > 0 ? weight * weight / variance : 0; }

  Tally& operator+=(const Tally& other) {
    weight += other.weight;
    variance += other.variance;
    sampling_variance += other.sampling_variance;
    return *this;
  }
  Tally operator-(const Tally& part) const {
    return {std::max(weight - part.weight, 0.0), std::max(variance - part.variance, 0.0),
            std::max(sampling_variance - part.sampling_variance, 0.0)};
  }
  Tally Times(double factor) const {
    return {weight * factor, variance * factor * factor, sampling_variance * factor * factor};
  }

  double weight = 0;
  double variance = 0;           // between runs, in which other things may happen; for a diff
  double sampling_variance = 0;  // around what did happen in this run; for a margin
};

Tally TallyOf(const Sample& sample, const EventLedger& entry);

// Half the 95% interval of p = part / whole; zero if nothing of the whole was left to chance.
double ShareMargin(const Tally& part, const Tally& whole);

}  // namespace candor
