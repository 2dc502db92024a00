#pragma once

#include <optional>
#include <vector>

#include "src/analysis/diff/baseline.h"
#include "src/analysis/diff/diff.h"
#include "src/analysis/diff/paired_tree.h"

namespace candor {

// Finds the methods that stand out from the baseline, and keeps those that neither the JIT nor
// another change explains.
class Findings {
 public:
  // Folds the tree, which must outlive this. The ratios are those of SplitOffChanges.
  Findings(PairedTree& tree, Event event, std::optional<double> expected, double same_weight);

  const Counts& Baseline() const { return split_.baseline; }
  double Ratio() const { return split_.Ratio(); }

  // Diff::scale.
  double Scale() const { return expected_.value_or(Ratio()) / tree_.SameWeightRatio(); }

  // All code but that of the diff's changes.
  Counts Unlisted(const Diff& diff) const;

  void ListChanges(Diff& diff) const;
  void DescribeLimits(Diff& diff) const;

 private:
  using Pair = PairedTree::Pair;

  void Gather();
  double Gain(const Pair& pair) const;
  double Jitter(double others_gain) const;
  bool StandsOut(const Pair& pair, double jitter, double threshold) const;
  bool OnlyMoved(size_t index, double threshold) const;
  std::optional<MethodId> TradedWith(size_t index) const;
  bool ChangedPerOperation(size_t index) const;
  Change ChangeOf(size_t index) const;

  const PairedTree& tree_;
  const std::optional<double> expected_;
  bool is_time_;
  std::vector<bool> folded_;  // by method

  // By candidate.
  std::vector<MethodId> methods_;
  std::vector<Pair> pairs_;
  std::vector<Candidate> candidates_;

  Pair code_;                  // their sum
  double compiler_share_ = 0;  // of the profile in which it is larger
  Consensus consensus_;
  Split split_;
};

}  // namespace candor
