#include "src/analysis/diff/paired_tree.h"

#include <map>
#include <optional>
#include <utility>

namespace candor {
namespace {

// The median, which a few huge arrays do not move.
std::optional<double> TypicalSample(std::vector<Tally> tallies) {
  std::erase_if(tallies, [](const Tally& tally) { return tally.weight <= 0; });
  std::ranges::sort(tallies, {}, [](const Tally& tally) { return tally.variance / tally.weight; });
  double left = 0;
  for (const Tally& tally : tallies) left += tally.EffectiveSamples() / 2;
  for (const Tally& tally : tallies) {
    left -= tally.EffectiveSamples();
    if (left <= 0) return tally.variance / tally.weight;
  }
  return std::nullopt;
}

// From -1 for gone to 1 for new.
double Growth(const Counts& counts, double ratio) {
  const double expected = counts.before * ratio;
  return counts.Sum() > 0 ? (counts.after - expected) / std::max(counts.after, expected) : 0;
}

void KeepDistinct(std::vector<StackId>& stacks) {
  std::ranges::sort(stacks);
  stacks.erase(std::unique(stacks.begin(), stacks.end()), stacks.end());
}

}  // namespace

PairedTree::PairedTree(const Profile& before, const Profile& after, Event event, Charging charging)
    : tree_(std::move(charging)) {
  std::vector<Tally> first = tree_.Add(before, event);
  const std::vector<Tally> second = tree_.Add(after, event);
  sample_before_ = TypicalSample(first).value_or(TypicalSample(second).value_or(1));
  sample_after_ = TypicalSample(second).value_or(sample_before_);
  first.resize(second.size());
  by_stack_.resize(second.size());
  callees_.resize(second.size());
  stacks_of_.resize(tree_.MethodCount());
  for (StackId stack = 1; stack < second.size(); ++stack) {
    by_stack_[stack] = {first[stack], second[stack]};
    whole_ += by_stack_[stack];
    callees_[tree_.Stacks().Caller(stack)].push_back(stack);
    stacks_of_[tree_.Stacks().Leaf(stack)].push_back(stack);
  }
}

std::vector<PairedTree::Pair> PairedTree::Selves() const {
  std::vector<Pair> selves(tree_.MethodCount());
  for (StackId stack = 1; stack < by_stack_.size(); ++stack) {
    selves[tree_.Stacks().Leaf(stack)] += by_stack_[stack];
  }
  return selves;
}

Counts PairedTree::Count(const Pair& pair) const {
  return CountsOf(pair.before, pair.after, sample_before_, sample_after_);
}

double PairedTree::SameWeightRatio() const { return sample_before_ / sample_after_; }

// True if the total changed beyond doubt, and so did what is left without the callee, or the self,
// that changed most; and no large part stayed as it was. A mere caller of a change fails the
// second.
bool PairedTree::ChangedAlike(MethodId method, const std::vector<Pair>& inclusive,
                              const Pair& total, const Consensus& consensus) const {
  constexpr double kBeyondDoubt = 4;
  const double ratio = consensus.ratio;
  const double growth = Growth(Count(total), ratio);
  const auto follows = [&](const Pair& pair) {
    const Counts counts = Count(pair);
    const double score = Score(consensus.Discount(counts), ratio);
    return std::abs(score) > kBeyondDoubt && Growth(counts, ratio) / growth > 0.75;
  };
  if (growth == 0 || !follows(total)) return false;
  // What is most of both profiles leaves too little to have changed against.
  constexpr double kMost = 0.7;
  const Counts all = Count(total);
  if (all.before > kMost * consensus.all.before && all.after > kMost * consensus.all.after)
    return false;

  std::map<MethodId, Pair> parts;
  for (const StackId stack : stacks_of_[method]) {
    parts[method] += by_stack_[stack];
    for (const StackId callee : callees_[stack]) {
      const MethodId called = tree_.Stacks().Leaf(callee);
      if (called != method) parts[called] += inclusive[callee];
    }
  }
  const double scale = ratio / SameWeightRatio();
  const auto moved = [&](const Pair& pair) {
    return (pair.after.weight - scale * pair.before.weight) / growth;
  };
  Pair largest;
  for (const auto& [called, part] : parts) {
    if (moved(part) > moved(largest)) largest = part;
    const Counts counts = Count(part);
    if (Growth(counts, ratio) / growth < 0.5 && counts.Sum() > 0.1 * all.Sum()) return false;
  }
  return follows(total - largest);
}

std::vector<bool> PairedTree::FoldCalleesThatChangedAlike(const Consensus& consensus) {
  const StackTree& stacks = tree_.Stacks();
  std::vector<Pair> inclusive = by_stack_;
  std::vector<Tally> before(by_stack_.size());
  std::vector<Tally> after(by_stack_.size());
  for (StackId stack = by_stack_.size() - 1; stack > 0; --stack) {
    inclusive[stacks.Caller(stack)] += inclusive[stack];
    before[stack] = by_stack_[stack].before;
    after[stack] = by_stack_[stack].after;
  }
  before = tree_.Totals(std::move(before));
  after = tree_.Totals(std::move(after));
  std::vector<bool> alike(tree_.MethodCount());
  for (MethodId method = 0; method < alike.size(); ++method) {
    alike[method] = ChangedAlike(method, inclusive, {before[method], after[method]}, consensus);
  }

  std::vector<bool> folded(alike.size());
  std::vector<StackId> owner(by_stack_.size());
  for (StackId stack = 1; stack < by_stack_.size(); ++stack) {
    owner[stack] = owner[stacks.Caller(stack)];
    if (owner[stack] != StackTree::kEmpty) {
      by_stack_[owner[stack]] += std::exchange(by_stack_[stack], {});
    } else if (alike[stacks.Leaf(stack)]) {
      owner[stack] = stack;
      folded[stacks.Leaf(stack)] = true;
    }
  }
  return folded;
}

// The methods that clearly went the other way, or all of them if together they did so by more.
PairedTree::Pair PairedTree::Opposed(const std::vector<StackId>& stacks, bool grew,
                                     double ratio) const {
  const auto opposition = [&](const Pair& pair) {
    return Score(Count(pair), ratio) * (grew ? -1 : 1);
  };
  std::map<MethodId, Pair> by_method;
  for (const StackId stack : stacks) by_method[tree_.Stacks().Leaf(stack)] += by_stack_[stack];
  Pair each;
  Pair all;
  for (const auto& [method, pair] : by_method) {
    all += pair;
    if (opposition(pair) > kZ95) each += pair;
  }
  return opposition(all) > std::max(opposition(each), kZ95) ? all : each;
}

PairedTree::Pair PairedTree::Offset(MethodId method, bool grew, double ratio) const {
  constexpr int kNear = 3;  // calls apart
  const StackTree& stacks = tree_.Stacks();
  std::vector<StackId> near;
  std::vector<StackId> above = stacks_of_[method];
  std::vector<StackId> below = stacks_of_[method];
  for (int distance = 0; distance < kNear; ++distance) {
    for (StackId& stack : above) stack = stacks.Caller(stack);
    std::erase(above, StackTree::kEmpty);
    for (const StackId stack : std::exchange(below, {})) {
      below.insert(below.end(), callees_[stack].begin(), callees_[stack].end());
    }
    near.insert(near.end(), above.begin(), above.end());
    near.insert(near.end(), below.begin(), below.end());
  }
  KeepDistinct(near);
  std::erase_if(near, [&](StackId stack) { return stacks.Leaf(stack) == method; });
  return Opposed(near, grew, ratio);
}

std::map<MethodId, PairedTree::Pair> PairedTree::Siblings(MethodId method) const {
  const StackTree& stacks = tree_.Stacks();
  std::map<MethodId, Pair> siblings;
  for (const StackId stack : stacks_of_[method]) {
    if (stacks.Caller(stack) == StackTree::kEmpty) continue;
    for (const StackId sibling : callees_[stacks.Caller(stack)]) {
      if (sibling != stack) siblings[stacks.Leaf(sibling)] += by_stack_[sibling];
    }
  }
  return siblings;
}

}  // namespace candor
