#include "src/signal/tick_pacing.h"

#include <gtest/gtest.h>

#include <random>

namespace candor {
namespace {

constexpr int64_t kMilli = 1'000'000;
constexpr int64_t kTick = 4 * kMilli;

TickPacer PacerFor(int64_t interval_ns, bool expects_nudges = false, uint64_t seed = 1) {
  TickPacer pacer;
  pacer.Start({PeriodRange::Between(interval_ns, interval_ns), seed}, kTick, {}, expects_nudges);
  return pacer;
}

TEST(TickPacer, ThinsTicksToTheIntervalAndKeepsTheirTotal) {
  TickPacer pacer = PacerFor(10 * kMilli);
  int64_t weight = 0;
  int samples = 0;
  for (int64_t tick = 1; tick <= 10'000; ++tick) {
    const int64_t step = pacer.OnTick({tick * kTick, tick * kTick}, true, false).weight_ns;
    weight += step;
    samples += step > 0 ? 1 : 0;
  }
  EXPECT_NEAR(weight, 40'000 * kMilli, 15 * kMilli);
  EXPECT_NEAR(samples, 4000, 60);
}

TEST(TickPacer, CountsTheTicksThatMergedDuringASystemCall) {
  TickPacer pacer = PacerFor(kMilli);
  EXPECT_EQ(pacer.OnTick({10 * kTick, 10 * kTick}, false, true).weight_ns, 10 * kTick);
}

TEST(TickPacer, FollowsTheClockOfAThreadThatDodgesMostTicks) {
  TickPacer pacer = PacerFor(10 * kMilli);
  int64_t weight = 0;
  for (int64_t tick = 1; tick <= 200; ++tick)
    weight += pacer.OnTick({3 * tick * kTick, tick * kTick}, true, false).weight_ns;
  EXPECT_NEAR(weight, 2400 * kMilli, 24 * kMilli);
}

// A recording that is stopped and started again cuts every thread's life into such pieces.
TEST(TickPacer, IsUnbiasedHoweverBrieflyItRuns) {
  std::mt19937_64 random(1);
  for (const int64_t life : {kMilli, 7 * kMilli, 15 * kMilli, 200 * kMilli}) {
    constexpr int kThreads = 50'000;
    int64_t weight = 0;
    for (int seed = 0; seed < kThreads; ++seed) {
      TickPacer pacer = PacerFor(10 * kMilli, false, seed);
      for (auto cpu = static_cast<int64_t>(random() % kTick); cpu < life; cpu += kTick)
        weight += pacer.OnTick({cpu, cpu}, true, false).weight_ns;
    }
    EXPECT_NEAR(static_cast<double>(weight) / static_cast<double>(life * kThreads), 1, 0.04)
        << life;
  }
}

TEST(TickPacer, LeavesJavaCodeToNudgesForAsLongAsTheyCome) {
  TickPacer pacer = PacerFor(10 * kMilli, true);
  int64_t native = 0;
  int64_t java_by_ticks = 0;
  int64_t java_by_nudges = 0;
  int64_t tick = 1;
  const auto next_tick = [&] {
    const bool runs_java = tick % 4 != 0;
    (runs_java ? java_by_ticks : native) +=
        pacer.OnTick({tick * kTick, tick * kTick}, runs_java, false).weight_ns;
    ++tick;
  };
  while (tick <= 10'000) {
    if (tick % 2 == 0) java_by_nudges += pacer.OnNudge(tick * kTick - kMilli);
    next_tick();
  }
  EXPECT_EQ(java_by_ticks, 0);
  EXPECT_NEAR(native, 10'000 * kMilli, 1000 * kMilli);
  while (tick <= 11'000) next_tick();
  EXPECT_NEAR(native + java_by_ticks + java_by_nudges, 44'000 * kMilli, 20 * kMilli);
}

TEST(TickCheck, TellsThreadsThatDodgeTicksFromThoseThatMeetThemByChance) {
  for (const double gap : {1.0, 2.0}) {
    std::mt19937_64 random(1);
    std::exponential_distribution<double> between(1 / (gap * kTick));
    TickCheck check;
    for (int tick = 0; tick < 200; ++tick)
      check.Note(static_cast<int64_t>(between(random)) - kTick, kTick, 0);
    EXPECT_EQ(check.TicksMislead(0), gap > 1);
    EXPECT_FALSE(check.TicksMislead(60'000 * kMilli));
  }
}

}  // namespace
}  // namespace candor
