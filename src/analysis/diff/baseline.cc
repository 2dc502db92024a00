#include "src/analysis/diff/baseline.h"

#include <tuple>
#include <utility>

namespace candor {
namespace {

// The chance that sampling error alone lists any method at all.
constexpr double kFalseAlarms = 0.04;

// How much the speed of one machine differs between runs, as a standard deviation.
constexpr double kMachineDrift = 0.05;

// Ratios that differ by less than this factor may be one ratio and noise.
constexpr double kAlike = 1.4;

// A method with fewer samples on either side says too little of a ratio to vote on it.
constexpr double kFewestToVote = 10;

bool AreAlike(double a, double b) { return a < b * kAlike && b < a * kAlike; }

// Votes go by the root of the samples, so that one hot method cannot outvote several others.
double MedianRatio(const std::vector<Counts>& voters) {
  std::vector<std::pair<double, double>> votes;
  double left = 0;
  for (const Counts& counts : voters) {
    votes.emplace_back(counts.after / counts.before, std::sqrt(counts.Sum()));
    left += votes.back().second / 2;
  }
  std::ranges::sort(votes);
  for (const auto& [ratio, weight] : votes) {
    left -= weight;
    if (left <= 0) return ratio;
  }
  return votes.back().first;
}

double ConsensusRatio(const std::vector<Candidate>& candidates, std::optional<double> expected) {
  std::vector<Counts> voters;
  std::vector<Counts> near_expected;
  Counts all{0.5, 0.5};
  Counts near;
  for (const auto& [counts, can_change] : candidates) {
    all += counts;
    if (std::min(counts.before, counts.after) < kFewestToVote) continue;
    voters.push_back(counts);
    if (!expected || !AreAlike(counts.after / counts.before, *expected)) continue;
    near_expected.push_back(counts);
    near += counts;
  }
  if (voters.empty()) return expected.value_or(all.after / all.before);
  const double median = MedianRatio(voters);
  if (!expected || AreAlike(median, *expected)) return median;
  // Most of a program may have changed; what costs the same per operation has not.
  if (near.before > all.before / 3 || near.after > all.after / 3) return MedianRatio(near_expected);
  return voters.size() == 1 ? *expected : median;
}

// The methods whose deviations show the noise: the hottest, less those that plainly changed.
std::vector<Counts> Witnesses(const std::vector<Candidate>& candidates, double ratio) {
  std::vector<Counts> witnesses;
  for (const auto& [counts, can_change] : candidates) {
    const double factor = counts.after / (counts.before * ratio);
    if (counts.Sum() >= 2 * kFewestToVote && factor > 1.0 / 3 && factor < 3) {
      witnesses.push_back(counts);
    }
  }
  constexpr size_t kMost = 40;
  std::ranges::sort(witnesses, std::greater{}, &Counts::Sum);
  witnesses.resize(std::min(witnesses.size(), kMost));
  if (witnesses.empty()) return witnesses;

  const auto deviation = [&](const Counts& counts) { return std::abs(Score(counts, ratio)); };
  std::ranges::sort(witnesses, {}, deviation);
  // Six medians are four standard deviations. The worst goes anyway, as it may be the change.
  const double limit = std::max(6 * deviation(witnesses[(witnesses.size() - 1) / 2]), 3.0);
  witnesses.pop_back();
  std::erase_if(witnesses, [&](const Counts& counts) { return deviation(counts) > limit; });
  return witnesses;
}

// By chance the mean of n squared scores is 1, with a standard error of sqrt(2 / n). If it is
// clearly more, the spread is what brings it down to one standard error below, as Paule and
// Mandel's estimate would to 1: an estimate from so few must err on the high side.
void EstimateSpread(const std::vector<Candidate>& candidates, Consensus& consensus) {
  const std::vector<Counts> witnesses = Witnesses(candidates, consensus.ratio);
  constexpr size_t kFewest = 6;
  if (witnesses.size() < kFewest) return;
  const auto mean_square = [&] {
    double sum = 0;
    for (const Counts& counts : witnesses) {
      sum += std::pow(Score(consensus.Discount(counts), consensus.ratio), 2);
    }
    return sum / witnesses.size();
  };
  const double error = std::sqrt(2.0 / witnesses.size());
  if (mean_square() < 1 + error) return;
  consensus.noise = std::sqrt(mean_square());
  consensus.spread = 0.0005;
  while (mean_square() > 1 / (1 + error)) consensus.spread *= 1.1;
}

struct Entry {
  Counts counts;  // discounted
  double threshold;
  bool is_out = false;
};

class Splitter {
 public:
  Splitter(const std::vector<Candidate>& candidates, const Consensus& consensus, double same_weight)
      : same_weight_(same_weight) {
    totals_differ_ = std::abs(Score(consensus.all, same_weight)) > 3;
    for (const auto& [counts, can_change] : candidates) {
      Add(consensus.Discount(counts), can_change ? Threshold(consensus.ShareOf(counts)) : INFINITY);
    }
  }

  void Add(const Counts& counts, double threshold) {
    entries_.push_back({counts, threshold});
    baseline_ += counts;
  }

  // Gross changes go first, lest together they pass for the baseline.
  void RemoveFarFrom(double ratio) {
    for (Entry& entry : entries_) {
      if (std::abs(Score(entry.counts, ratio)) > entry.threshold &&
          !AreAlike(entry.counts.after, entry.counts.before * ratio)) {
        Remove(entry);
      }
    }
  }

  // One at a time: when a hot method slows down, the others' shares fall, and only once it is out
  // of their baseline do they look as unchanged as they are.
  bool RemoveClearest() {
    Entry* clearest = nullptr;
    double best = 0;
    for (Entry& entry : entries_) {
      if (entry.is_out) continue;
      const Counts others = baseline_ - entry.counts;
      const double score = Score(entry.counts, others);
      if (std::abs(score) < entry.threshold) continue;
      // Of two methods alone, either may have changed. Prefer that the other weighs what it did,
      // then that this one grew.
      const bool others_stayed = totals_differ_ && std::abs(Score(others, same_weight_)) < 2;
      const double merit = std::abs(score) + (others_stayed ? 0.02 : 0) + (score > 0 ? 0.01 : 0);
      if (merit > best) std::tie(clearest, best) = std::pair(&entry, merit);
    }
    if (clearest != nullptr) Remove(*clearest);
    return clearest != nullptr;
  }

  Split Finish(size_t candidates) {
    Split split;
    for (size_t i = 0; i < candidates; ++i) {
      const Entry& entry = entries_[i];
      if (!entry.is_out) continue;
      if (std::abs(Score(entry.counts, baseline_)) >= entry.threshold) {
        split.changed.push_back(i);
      } else {
        split.baseline += entry.counts;
      }
    }
    split.baseline += baseline_;
    split.baseline = {std::max(split.baseline.before, 0.5), std::max(split.baseline.after, 0.5)};
    return split;
  }

 private:
  void Remove(Entry& entry) {
    entry.is_out = true;
    baseline_ = baseline_ - entry.counts;
  }

  double same_weight_;
  bool totals_differ_ = false;
  std::vector<Entry> entries_;
  Counts baseline_;
};

// The operations vote as one more method, whose error is the machine's drift, and which leaves the
// baseline if the real ones disagree with it.
Counts VoteOfOperations(double expected) {
  constexpr double kMany = 1e12;
  return Discounted({kMany, kMany * expected}, expected, kMachineDrift);
}

// Most methods may cost more for each operation because the machine was slower. But if some that
// stand out from them cost what they did, the machine was the same, and it is the many that
// changed.
bool BearsOutOperations(const std::vector<Candidate>& candidates, const Split& split,
                        const Consensus& consensus, double expected) {
  constexpr double kClear = 3;
  if (std::abs(Score(VoteOfOperations(expected), split.baseline)) < kClear) return false;
  Counts steady;
  for (const size_t index : split.changed) {
    const Counts& counts = candidates[index].counts;
    if (std::abs(Score(Discounted(counts, expected, kMachineDrift / 2), expected)) < kZ95)
      steady += counts;
  }
  constexpr double kLeastShare = 0.02;
  return consensus.ShareOf(steady) >= kLeastShare;
}

Split SplitByOperations(const std::vector<Candidate>& candidates, const Consensus& consensus,
                        double expected) {
  Split split{{}, VoteOfOperations(expected)};
  for (size_t i = 0; i < candidates.size(); ++i) {
    const Counts counts = consensus.Discount(candidates[i].counts);
    const double score = std::abs(Score(Discounted(counts, expected, kMachineDrift / 2), expected));
    if (score < kZ95) {
      split.baseline += counts;
    } else if (candidates[i].can_change) {
      split.changed.push_back(i);
    }
  }
  return split;
}

}  // namespace

Consensus FindConsensus(const std::vector<Candidate>& candidates, std::optional<double> expected) {
  Consensus consensus{.all = {}, .ratio = ConsensusRatio(candidates, expected)};
  for (const Candidate& candidate : candidates) consensus.all += candidate.counts;
  EstimateSpread(candidates, consensus);
  return consensus;
}

// Bonferroni's bound holds for any division of the false alarms that does not depend on which
// recording a sample is from. By share, a thousand cold methods do not blunt the test of a hot
// one: 50% is listed from a score of 2.3, and 0.1% from 4.1.
double Threshold(double share) { return CriticalScore(kFalseAlarms * share); }

Split SplitOffChanges(const std::vector<Candidate>& candidates, const Consensus& consensus,
                      std::optional<double> expected, double same_weight) {
  Splitter splitter(candidates, consensus, same_weight);
  if (expected) splitter.Add(VoteOfOperations(*expected), kZ95);
  if (expected || candidates.size() > 3) splitter.RemoveFarFrom(consensus.ratio);
  // Each pass costs a test of every method, and no one reads so long a list.
  constexpr int kMostPasses = 500;
  for (int pass = 0; pass < kMostPasses && splitter.RemoveClearest();) ++pass;
  const Split split = splitter.Finish(candidates.size());
  return expected && BearsOutOperations(candidates, split, consensus, *expected)
             ? SplitByOperations(candidates, consensus, *expected)
             : split;
}

}  // namespace candor
