#pragma once

#include "src/analysis/methods/tally.h"

// The one test that a diff is built from.
//
// If a method did not change, each of its samples is as likely to be from the second recording as
// a sample of any other unchanged method is, whatever the two lengths, intervals and throughputs.
// So a method and its baseline make a 2 x 2 table of counts.
namespace candor {

struct Counts {
  double Sum() const { return before + after; }

  Counts& operator+=(const Counts& other) {
    before += other.before;
    after += other.after;
    return *this;
  }
  friend Counts operator+(Counts a, const Counts& b) { return a += b; }
  Counts operator-(const Counts& part) const {
    return {std::max(before - part.before, 0.0), std::max(after - part.after, 0.0)};
  }

  double before = 0;
  double after = 0;
};

// Effective counts of two tallies, given the typical weight of a sample in each profile. Heavier
// samples, as of large arrays, make both counts smaller and leave their ratio.
Counts CountsOf(const Tally& before, const Tally& after, double before_unit, double after_unit);

// The variance of log(after / before) from sampling alone, if the true ratio is `ratio`.
double SamplingVariance(const Counts& counts, double ratio);

// The counts whose sampling variance is that plus `spread` squared. However long the recording, a
// method that varies by 5% between runs is worth no more than 800 samples a side.
Counts Discounted(const Counts& counts, double ratio, double spread);

// The signed root of the table's likelihood-ratio statistic: standard normal if nothing changed,
// positive if `part` grew. 5,500 against 5,000, beside 5,000 and 5,000, gives 3.4.
double Score(const Counts& part, const Counts& baseline);

// The same against a ratio that is known exactly.
double Score(const Counts& part, double ratio);

// The score that chance exceeds, in either direction, with this probability.
double CriticalScore(double probability);

}  // namespace candor
