// How often a diff is right on simulated recordings of 10,000 samples. docs/reports.md has the
// rates that these print; --gtest_repeat=5 runs each with five seeds.
#include <gtest/gtest.h>

#include <cstdio>

#include "src/analysis/diff/diff.h"
#include "test/report/profiles.h"

namespace candor {
namespace {

struct Scenario {
  double hot_share = 0.5;
  int others = 3;     // with shares of 1, 1/2, 1/3...
  double factor = 1;  // of the hot method's cost
  double spread = 0;  // of every method's cost between runs
};

class DiffRates : public testing::TestWithParam<bool> {
 protected:
  // Of the hot method and nothing else if it changed, and of silence if not.
  double RateOfRightAnswers(const Scenario& scenario) {
    constexpr int kTrials = 200;
    int right = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      const Stacks before = Costs(scenario, 1);
      const Stacks after = Costs(scenario, scenario.factor);
      DiffOptions options;
      if (GetParam()) options.operations = {Vary(0.03) / Sum(before), Vary(0.03) / Sum(after)};
      const Diff diff = Compare(ProfileOf(Sampled(before, 10'000, random_)),
                                ProfileOf(Sampled(after, 10'000, random_)), Event::kCpu, options);
      // The machine's drift is part of what an operation costs, and can hide a change.
      const bool is_hidden = options.operations && scenario.factor > 1 &&
                             scenario.factor * options.operations->first * Sum(before) <=
                                 1.05 * options.operations->second * Sum(after);
      const bool names_it = diff.changes.size() == 1 && diff.changes[0].method == "A.hot";
      if (scenario.factor == 1 || is_hidden) {
        right += (diff.changes.empty() || (is_hidden && names_it)) && !diff.Exceeds(0.05);
      } else {
        right += names_it && diff.Exceeds(0.05) == (scenario.factor > 1);
      }
    }
    std::printf("hot %.2f x%.2f, %d others, spread %.2f: %d of %d\n", scenario.hot_share,
                scenario.factor, scenario.others, scenario.spread, right, kTrials);
    return static_cast<double>(right) / kTrials;
  }

 private:
  double Vary(double spread) { return std::exp(spread * std::normal_distribution()(random_)); }

  Stacks Costs(const Scenario& scenario, double factor) {
    Stacks costs;
    for (int i = 1; i <= scenario.others; ++i) {
      costs.emplace_back("A.main;A.m" + std::to_string(i), 1.0 / i);
    }
    const double hot = Sum(costs) * scenario.hot_share / (1 - scenario.hot_share);
    costs.emplace_back("A.main;A.hot", hot * factor);
    for (auto& [stack, cost] : costs) cost *= Vary(scenario.spread);
    return costs;
  }

  static inline unsigned seed_ = 0;
  std::mt19937 random_{++seed_};
};

TEST_P(DiffRates, IsSilentOnOneProgramNineteenTimesInTwenty) {
  EXPECT_GE((RateOfRightAnswers({.others = 3}) + RateOfRightAnswers({.others = 200})) / 2, 0.95);
}

TEST_P(DiffRates, AllowsForMethodsThatVaryBetweenRuns) {
  EXPECT_GE(RateOfRightAnswers({.hot_share = 0.1, .others = 200, .spread = 0.15}), 0.75);
}

// Sampling alone puts the score of the first at 3.4 and that of the second at 3.1, give or take 1.
TEST_P(DiffRates, FindsATenthMoreInAHotMethod) {
  EXPECT_GE(RateOfRightAnswers({.factor = 1.1}), 0.72);
  EXPECT_GE(RateOfRightAnswers({.hot_share = 0.3, .others = 200, .factor = 1.1}), 0.55);
  EXPECT_GE(RateOfRightAnswers({.hot_share = 0.3, .others = 200, .factor = 1.2}), 0.93);
}

TEST_P(DiffRates, NamesOnlyTheFixWhenAllElseShifts) {
  EXPECT_GE(RateOfRightAnswers({.others = 200, .factor = 0.05, .spread = 0.15}), 0.9);
}

INSTANTIATE_TEST_SUITE_P(, DiffRates, testing::Bool(), [](const auto& test) {
  return test.param ? "WithOperations" : "WithoutOperations";
});

}  // namespace
}  // namespace candor
