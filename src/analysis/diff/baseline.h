#pragma once

#include <optional>
#include <vector>

#include "src/analysis/diff/counts.h"

// Splits methods into those that changed and the baseline, which did not and so gives the scale.
namespace candor {

struct Candidate {
  Counts counts;
  bool can_change = true;  // else it only serves as baseline
};

// A first estimate of what unchanged methods have in common, which a few changes do not move.
struct Consensus {
  // The standard deviation of a method's log ratio between runs, beyond sampling error. It falls
  // with the fourth root of the method's share: halfway between a method that varies as a whole and
  // one whose parts vary each on their own.
  double SpreadAt(double share) const { return spread / std::sqrt(std::sqrt(share)); }
  double ShareOf(const Counts& counts) const { return counts.Sum() / all.Sum(); }
  Counts Discount(const Counts& counts) const {
    return Discounted(counts, ratio, SpreadAt(ShareOf(counts)));
  }

  Counts all;
  double ratio = 1;  // of counts, after to before
  double spread = 0;
  double noise = 1;  // the whole deviation over the sampling error, for a typical method
};

// `expected` is the ratio of counts if an operation costs what it did.
Consensus FindConsensus(const std::vector<Candidate>& candidates, std::optional<double> expected);

struct Split {
  double Ratio() const { return baseline.after / baseline.before; }

  std::vector<size_t> changed;  // indexes of candidates
  Counts baseline;              // discounted for the spread, and positive on both sides
};

// `same_weight` is the ratio of counts for equal weights; it only breaks ties.
Split SplitOffChanges(const std::vector<Candidate>& candidates, const Consensus& consensus,
                      std::optional<double> expected, double same_weight);

// The score from which a method with this share of the samples is listed.
double Threshold(double share);

}  // namespace candor
