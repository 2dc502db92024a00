#pragma once

#include <map>
#include <vector>

#include "src/analysis/diff/baseline.h"
#include "src/analysis/methods/method_tree.h"

namespace candor {

// Two profiles in one tree of methods, and what its shape says about who answers for a change.
class PairedTree {
 public:
  struct Pair {
    Pair& operator+=(const Pair& other) {
      before += other.before;
      after += other.after;
      return *this;
    }
    Pair operator-(const Pair& part) const { return {before - part.before, after - part.after}; }

    Tally before;
    Tally after;
  };

  // Both must have samples of the event.
  PairedTree(const Profile& before, const Profile& after, Event event, Charging charging);

  const MethodTree& Methods() const { return tree_; }
  const Pair& Whole() const { return whole_; }
  std::vector<Pair> Selves() const;  // by method

  Counts Count(const Pair& pair) const;
  double SameWeightRatio() const;  // of counts, for equal weights

  // A method that does more or less of everything changes each of its callees alike. Charges
  // those to it, and returns which methods that was done for.
  std::vector<bool> FoldCalleesThatChangedAlike(const Consensus& consensus);

  // What the method's near callers and callees gained as it lost, or lost as it gained. When the
  // JIT inlines differently, time moves between those and their sum stays.
  Pair Offset(MethodId method, bool grew, double ratio) const;

  // By method, the selves of those that are called from where this one is.
  std::map<MethodId, Pair> Siblings(MethodId method) const;

 private:
  bool ChangedAlike(MethodId method, const std::vector<Pair>& inclusive, const Pair& total,
                    const Consensus& consensus) const;
  Pair Opposed(const std::vector<StackId>& stacks, bool grew, double ratio) const;

  MethodTree tree_;
  Pair whole_;
  double sample_before_;  // the weight of a typical one
  double sample_after_;
  std::vector<Pair> by_stack_;
  std::vector<std::vector<StackId>> callees_;    // by stack
  std::vector<std::vector<StackId>> stacks_of_;  // by method
};

}  // namespace candor
