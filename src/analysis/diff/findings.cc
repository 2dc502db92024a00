#include "src/analysis/diff/findings.h"

namespace candor {

Findings::Findings(PairedTree& tree, Event event, std::optional<double> expected,
                   double same_weight)
    : tree_(tree), expected_(expected), is_time_(InfoOf(event).unit == Unit::kTime) {
  Gather();
  folded_ = tree.FoldCalleesThatChangedAlike(FindConsensus(candidates_, expected));
  Gather();
  consensus_ = FindConsensus(candidates_, expected);
  split_ = SplitOffChanges(candidates_, consensus_, expected, same_weight);
}

// The JVM's own threads keep their own schedule, so they are neither blamed nor trusted.
void Findings::Gather() {
  methods_.clear();
  pairs_.clear();
  candidates_.clear();
  code_ = {};
  const std::vector<Pair> selves = tree_.Selves();
  for (MethodId method = 0; method < selves.size(); ++method) {
    const Pair& self = selves[method];
    if (tree_.Methods().Name(method) == MethodTree::kCompilerName) {
      compiler_share_ = std::max(self.before.weight / tree_.Whole().before.weight,
                                 self.after.weight / tree_.Whole().after.weight);
    }
    const MethodTree::Role role = tree_.Methods().RoleOf(method);
    const Counts counts = tree_.Count(self);
    if (role == MethodTree::Role::kNotCode || counts.Sum() <= 0) continue;
    methods_.push_back(method);
    pairs_.push_back(self);
    candidates_.push_back({counts, role == MethodTree::Role::kMethod});
    code_ += self;
  }
}

// As a share of the mean of the two profiles' code, once they are on one scale.
double Findings::Gain(const Pair& pair) const {
  const double scale = Ratio() / tree_.SameWeightRatio();
  return 2 * (pair.after.weight - scale * pair.before.weight) /
         (code_.after.weight + scale * code_.before.weight);
}

// A few methods of any run are off by far more than the spread of the many would suggest. This is
// the standard deviation that is allowed for that, as a share of the profile: a little always, more
// if the many are noisy or the JIT is at work, and more beside a large change, which alters
// batching, caches and contention everywhere. The factors were fitted to the recordings in
// docs/reports.md. Bytes and counts do not depend on any of it.
double Findings::Jitter(double others_gain) const {
  if (!is_time_) return 0;
  return 0.0015 + 0.02 * std::min(consensus_.noise - 1, 0.4) + 0.025 * compiler_share_ +
         0.04 * std::abs(others_gain);
}

bool Findings::StandsOut(const Pair& pair, double jitter, double threshold) const {
  const Counts counts = tree_.Count(pair);
  const double share = consensus_.ShareOf(counts);
  const double spread = std::hypot(consensus_.SpreadAt(share), jitter / share);
  return std::abs(Score(Discounted(counts, Ratio(), spread), Baseline())) >= threshold;
}

bool Findings::OnlyMoved(size_t index, double threshold) const {
  const Pair& own = pairs_[index];
  Pair net = tree_.Offset(methods_[index], Gain(own) > 0, Ratio());
  if (Gain(net) / Gain(own) > -0.25) return false;
  net += own;
  return Gain(net) / Gain(own) < 0.25 || !StandsOut(net, Jitter(0), threshold);
}

std::optional<MethodId> Findings::TradedWith(size_t index) const {
  constexpr double kClear = 3;
  const Pair& own = pairs_[index];
  for (auto [method, net] : tree_.Siblings(methods_[index])) {
    const double other = Gain(net);
    if (other * Gain(own) >= 0 || !StandsOut(net, 0, kClear)) continue;
    net += own;
    const double left = std::abs(Gain(net)) / std::max(std::abs(other), std::abs(Gain(own)));
    if (left < 0.1 || (left < 0.5 && !StandsOut(net, Jitter(0), kClear))) return method;
  }
  return std::nullopt;
}

// A method that only failed to follow the others stands out from them, but has not changed.
bool Findings::ChangedPerOperation(size_t index) const {
  const double direction = Gain(pairs_[index]) > 0 ? 1 : -1;
  return direction * Score(consensus_.Discount(candidates_[index].counts), *expected_) > kZ95;
}

Change Findings::ChangeOf(size_t index) const {
  Change change{.method = tree_.Methods().Name(methods_[index]),
                .before = pairs_[index].before.weight * Scale(),
                .after = pairs_[index].after.weight,
                .relative = INFINITY,
                .includes_callees = folded_[methods_[index]]};
  if (change.before <= 0) return change;
  change.relative = change.after / change.before - 1;
  if (change.after <= 0) return change;
  // The variance of a log odds ratio is the sum of the reciprocals of its four counts. The numbers
  // of operations are exact.
  const Counts& own = candidates_[index].counts;
  const double of_scale = expected_ ? 0 : 1 / Baseline().before + 1 / Baseline().after;
  const double variance = 1 / own.before + 1 / own.after + of_scale +
                          std::pow(consensus_.SpreadAt(consensus_.ShareOf(own)), 2);
  const double factor = std::exp(kZ95 * std::sqrt(variance));
  change.least = (1 + change.relative) / factor - 1;
  change.most = (1 + change.relative) * factor - 1;
  return change;
}

void Findings::ListChanges(Diff& diff) const {
  double all_gain = 0;
  for (const size_t index : split_.changed) all_gain += Gain(pairs_[index]);
  for (const size_t index : split_.changed) {
    const Pair& own = pairs_[index];
    const double threshold = Threshold(consensus_.ShareOf(candidates_[index].counts));
    if (!StandsOut(own, Jitter(all_gain - Gain(own)), threshold)) continue;
    if (expected_ && !ChangedPerOperation(index)) continue;
    if (OnlyMoved(index, threshold)) continue;
    const std::optional<MethodId> other = is_time_ ? TradedWith(index) : std::nullopt;
    if (!other) {
      diff.changes.push_back(ChangeOf(index));
      continue;
    }
    std::pair trade(tree_.Methods().Name(methods_[index]), tree_.Methods().Name(*other));
    if (Gain(own) < 0) std::swap(trade.first, trade.second);
    if (std::ranges::count(diff.trades, trade) == 0) diff.trades.push_back(std::move(trade));
  }
}

Counts Findings::Unlisted(const Diff& diff) const {
  Pair rest;
  for (size_t i = 0; i < methods_.size(); ++i) {
    const std::string& name = tree_.Methods().Name(methods_[i]);
    if (std::ranges::count(diff.changes, name, &Change::method) == 0) rest += pairs_[i];
  }
  return tree_.Count(rest);
}

void Findings::DescribeLimits(Diff& diff) const {
  diff.methods_compared = std::ranges::count_if(candidates_, &Candidate::can_change);
  diff.compiler_share = compiler_share_;
  diff.noise = consensus_.noise;
  if (candidates_.empty()) return;
  double gain = 0;
  for (const size_t index : split_.changed) gain += Gain(pairs_[index]);
  for (const double share : {0.3, 0.03}) {
    const double variance = SamplingVariance(consensus_.all, Ratio()) / share +
                            SamplingVariance(Baseline(), Ratio()) / (1 - share) +
                            std::pow(consensus_.SpreadAt(share), 2) +
                            std::pow(Jitter(gain) / share, 2);
    constexpr double kFourInFive = 0.84;  // standard deviations
    const double relative = std::expm1((Threshold(share) + kFourInFive) * std::sqrt(variance));
    // Past that the normal approximation says nothing.
    if (relative > 3) return;
    diff.sensitivity.push_back({share, relative});
  }
}

}  // namespace candor
