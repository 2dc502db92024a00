#include <gtest/gtest.h>

#include <random>

#include "src/record/budget.h"
#include "src/signal/pacing.h"
#include "src/sources/alloc/allocation_weight.h"

namespace candor {
namespace {

constexpr int64_t kMs = 1'000'000;
constexpr int64_t kInterval = 512 << 10;

TEST(AllocationWeight, HasTheWorkedValues) {
  EXPECT_NEAR(WeighAllocation(32, kInterval).objects, 16384.5, 0.001);
  EXPECT_NEAR(WeighAllocation(kInterval, kInterval).objects, 1.58198, 0.00001);
  EXPECT_NEAR(WeighAllocation(8 << 20, kInterval).bytes, 8 << 20, 1);
  EXPECT_EQ(WeighAllocation(24, 0).bytes, 24);
}

// Runs the JVM's sampler over objects of one size, and returns the estimate over the truth.
double Estimate(int64_t size) {
  constexpr int64_t kObjects = 400'000;
  std::mt19937_64 random(1);
  std::exponential_distribution<double> gap(1.0 / kInterval);
  double until_mark = gap(random);
  double bytes = 0;
  for (int64_t object = 0; object < kObjects; ++object) {
    until_mark -= static_cast<double>(size);
    if (until_mark > 0) continue;
    bytes += static_cast<double>(WeighAllocation(size, kInterval).bytes);
    until_mark = gap(random);
  }
  return bytes / static_cast<double>(size * kObjects);
}

TEST(AllocationWeight, IsUnbiasedAtEverySize) {
  for (const int64_t size :
       {kInterval / 8, kInterval / 2, kInterval, 2 * kInterval, 1000 * kInterval}) {
    EXPECT_NEAR(Estimate(size), 1, 0.015) << size;
  }
}

RandomPeriods TenMilliseconds(uint64_t seed) {
  return {PeriodRange::Between(10 * kMs, 10 * kMs), seed};
}

// The weight that a thread with this much CPU time gets, over that time.
double PerfEstimate(int64_t life_ns, int threads) {
  int64_t weight = 0;
  for (int seed = 0; seed < threads; ++seed) {
    PerfPacer pacer;
    int64_t period = pacer.Start(TenMilliseconds(seed), 0, false);
    for (int64_t cpu = period; cpu <= life_ns; cpu += period) {
      const PerfPacer::Step step =
          pacer.WantsClock(cpu) ? pacer.OnSignal(cpu, false) : pacer.OnSignal();
      weight += step.weight_ns;
      if (step.new_period_ns != 0) period = step.new_period_ns;
    }
  }
  return static_cast<double>(weight) / static_cast<double>(life_ns * threads);
}

TEST(PerfPacer, IsUnbiasedHoweverLongAThreadLives) {
  for (const int64_t life : {1 * kMs, 7 * kMs, 15 * kMs, 200 * kMs}) {
    EXPECT_NEAR(PerfEstimate(life, 100'000), 1, 0.03) << life;
  }
}

TEST(PerfPacer, CountsTheSignalsThatMergedDuringALongSystemCall) {
  PerfPacer pacer;
  const int64_t first = pacer.Start(TenMilliseconds(1), 0, false);
  pacer.OnSignal(first, false);
  EXPECT_EQ(pacer.OnSignal(first + 10, true).weight_ns, 0);
  EXPECT_EQ(pacer.OnSignal(first + 95 * kMs, true).weight_ns, 95 * kMs);
}

TEST(PerfPacer, ChargesALongPageFaultToTheSampleThatEndsItButNotASleep) {
  for (const bool sleeps : {false, true}) {
    PerfPacer pacer;
    const int64_t period = pacer.Start(TenMilliseconds(1), 0, true);
    for (const int64_t cpu : {period, 2 * period}) {
      ASSERT_TRUE(pacer.WantsClock(cpu));
      pacer.OnSignal(cpu, false);
    }
    ASSERT_TRUE(pacer.WantsClock(2 * period + 95 * kMs));
    const int64_t used = sleeps ? period : 95 * kMs;
    EXPECT_EQ(pacer.OnSignal(2 * period + used, false).weight_ns, used);
  }
}

TEST(PerfPacer, FollowsTheThreadsClockWhenTheHypervisorStealsTime) {
  PerfPacer pacer;
  int64_t period = pacer.Start(TenMilliseconds(1), 0, true);
  int64_t cpu = 0;
  int64_t weight = 0;
  int readings = 0;
  for (int signal = 0; signal < 3200; ++signal) {
    cpu += period * 7 / 10;
    const bool reads = pacer.WantsClock(cpu);
    readings += reads ? 1 : 0;
    const PerfPacer::Step step = reads ? pacer.OnSignal(cpu, false) : pacer.OnSignal();
    weight += step.weight_ns;
    if (step.new_period_ns != 0) period = step.new_period_ns;
  }
  EXPECT_NEAR(weight, cpu, 70 * kMs);
  EXPECT_NEAR(readings, 400, 3);
}

TEST(AllocationWeight, StaysUnbiasedWhenThinned) {
  for (const int64_t size : {int64_t{32}, kInterval, 100 * kInterval}) {
    const AllocationWeight whole = WeighAllocation(size, kInterval);
    constexpr int kDraws = 100'000;
    double bytes = 0;
    double objects = 0;
    for (int draw = 0; draw < kDraws; ++draw) {
      const AllocationWeight thinned = ThinAllocation(whole, 32 * kInterval, (draw + 0.5) / kDraws);
      bytes += static_cast<double>(thinned.bytes);
      objects += thinned.objects;
    }
    EXPECT_NEAR(bytes / kDraws / static_cast<double>(whole.bytes), 1, 0.001) << size;
    EXPECT_NEAR(objects / kDraws / whole.objects, 1, 0.001) << size;
  }
}

TEST(Budget, HoldsCostlySamplesToTheirShareAndRecovers) {
  Budget budget;
  int64_t spent_ns = 0;
  int64_t elapsed_ns = 0;
  while (elapsed_ns < 10'000 * kMs) {
    const int64_t stretch_ns = budget.Stretch() * kMs / 10 + kMs / 4;
    budget.Spend(kMs / 4);
    budget.Earn(stretch_ns, Budget::kUsualShare);
    spent_ns += kMs / 4;
    elapsed_ns += stretch_ns;
  }
  EXPECT_NEAR(spent_ns, 500 * kMs, 30 * kMs);
  budget.Earn(1000 * kMs, Budget::kUsualShare);
  EXPECT_EQ(budget.Stretch(), 1);
}

TEST(Budget, DoesNotChargeAShallowSampleForBeingPreempted) {
  EXPECT_EQ(Budget::CostOf(15'000, 100), 0);
  EXPECT_LE(Budget::CostOf(30 * kMs, 20), 30'000);
}

}  // namespace
}  // namespace candor
