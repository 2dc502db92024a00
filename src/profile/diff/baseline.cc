#include "src/profile/diff/baseline.h"

#include <tuple>
#include <utility>

namespace candor {
namespace {

// The chance that sampling error alone lists any method at all.
constexpr double kFalseAlarms = 0.03;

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
  // Most of a program may have changed; what costs the same per operation has not.
  if (near.before > all.before / 5 || near.after > all.after / 5) return MedianRatio(near_expected);
  if (voters.size() >= 2) return MedianRatio(voters);
  return expected.value_or(voters.empty() ? all.after / all.before : MedianRatio(voters));
}

// The least spread that leaves three scores in four as small as chance would.
void EstimateSpread(const std::vector<Candidate>& candidates, Consensus& consensus) {
  std::vector<Counts> voters;
  for (const auto& [counts, can_change] : candidates) {
    if (std::min(counts.before, counts.after) >= kFewestToVote) voters.push_back(counts);
  }
  // The hottest tell most, and are the ones whose spread matters.
  constexpr size_t kMostVoters = 40;
  constexpr size_t kFewestVoters = 8;
  std::ranges::sort(voters, std::greater{}, &Counts::Sum);
  voters.resize(std::min(voters.size(), kMostVoters));
  if (voters.size() < kFewestVoters) return;

  const auto quartile_at = [&](double spread) {
    std::vector<double> scores;
    scores.reserve(voters.size());
    for (const Counts& counts : voters) {
      scores.push_back(
          std::abs(Score(Discounted(counts, consensus.ratio, spread), consensus.ratio)));
    }
    std::ranges::sort(scores);
    return scores[(scores.size() - 1) * 3 / 4];
  };
  // The upper quartile of n such scores is 1.15, with a standard error of 1.05 / sqrt(n).
  constexpr double kByChance = 1.15;
  if (quartile_at(0) < kByChance + 2 * 1.05 / std::sqrt(voters.size())) return;
  consensus.noise = quartile_at(0) / kByChance;
  consensus.spread = 0.002;
  while (quartile_at(consensus.spread) > kByChance) consensus.spread *= 1.05;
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
    Counts all;
    for (const Candidate& candidate : candidates) all += candidate.counts;
    totals_differ_ = std::abs(Score(all, same_weight)) > 3;
    for (const auto& [counts, can_change] : candidates) {
      Add(Discounted(counts, consensus.ratio, consensus.spread),
          can_change ? Threshold(counts.Sum() / all.Sum()) : INFINITY);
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

}  // namespace

Consensus FindConsensus(const std::vector<Candidate>& candidates, std::optional<double> expected) {
  Consensus consensus{.ratio = ConsensusRatio(candidates, expected)};
  EstimateSpread(candidates, consensus);
  return consensus;
}

// Bonferroni's bound holds for any division of the false alarms that does not depend on which
// recording a sample is from. By share, a thousand cold methods do not blunt the test of a hot
// one: 50% is listed from a score of 2.4, and 0.1% from 4.2.
double Threshold(double share) { return CriticalScore(kFalseAlarms * share); }

Split SplitOffChanges(const std::vector<Candidate>& candidates, const Consensus& consensus,
                      std::optional<double> expected, double same_weight) {
  Splitter splitter(candidates, consensus, same_weight);
  if (expected) {
    // The operations vote as one more method, whose error is the machine's drift, and which
    // leaves the baseline if the real ones disagree with it.
    constexpr double kMany = 1e12;
    splitter.Add(Discounted({kMany, kMany * *expected}, *expected, kMachineDrift), kZ95);
  }
  if (expected || candidates.size() > 3) splitter.RemoveFarFrom(consensus.ratio);
  // Each pass costs a test of every method, and no one reads so long a list.
  constexpr int kMostPasses = 500;
  for (int pass = 0; pass < kMostPasses && splitter.RemoveClearest();) ++pass;
  return splitter.Finish(candidates.size());
}

}  // namespace candor
