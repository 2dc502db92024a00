#include "test/support/java.h"

namespace candor {
namespace {

using testing::IsEmpty;
using testing::Not;

void ExpectEachNearTruth(const Stacks& stacks, const Java& java, double error) {
  ASSERT_THAT(java.Truth(), Not(IsEmpty()));
  for (const auto& [method, amount] : java.Truth()) {
    EXPECT_NEAR(stacks.Under(method) / amount, 1, error) << method;
  }
}

class Waiting : public OnEachJdk {};
RUN_ON_JDKS_FROM(Waiting, 8);

TEST_P(Waiting, WallWeighsThreadsAlikeWhetherTheyRunOrNot) {
  const bool is_usual = GetParam() == kUsualJdk;
  Java java(GetParam(), {"Waits", "wall", "200", is_usual ? "5000" : "4000", is_usual ? "4" : "2"},
            {.agent = "event=wall,interval=20ms,total"});
  const Stacks stacks = java.Finish().Profile();
  ExpectEachNearTruth(stacks, java, 0.05);
  for (const char* wait : {"Waits.select", "Waits.accept", "Waits.connect"})
    EXPECT_NEAR(java.Truth().at(wait) / (is_usual ? 5e9 : 4e9), 1.1, 0.101)
        << wait << " was disturbed";
  double deflate_waits = 0;
  for (const Stacks::Line& line : stacks.Lines()) {
    if (line.stack.find("Waits.deflate") != std::string::npos && line.frames.back() == "[waiting]")
      deflate_waits += line.value;
  }
  EXPECT_LT(deflate_waits, 0.1 * stacks.Under("Waits.deflate")) << "it only ever waits for a core";
  EXPECT_GT(stacks.Under("[waiting]"), 0.99 * stacks.Under("Waits.sleep"));
  EXPECT_GT(stacks.Under("Meter.spin"), 0.8 * stacks.Under("Waits.spin"));
  EXPECT_GT(stacks.Holding("ThreadPoolExecutor.getTask"), 1e9);
}

TEST_P(Waiting, LockGivesTheTimeToAcquireAndNoOtherWait) {
  Java java(GetParam(), {"Waits", "lock"}, {.agent = "event=lock+wall", .flags = {"-Xcheck:jni"}});
  const Stacks stacks = java.Finish().Profile();
  ExpectEachNearTruth(stacks, java, 0.05);
  EXPECT_GT(stacks.Under("Waits.enter;Waits$Gate"), 0.98 * stacks.Under("Waits.enter"));
  EXPECT_GT(stacks.Under("java.util.concurrent.locks.ReentrantLock$NonfairSync"),
            0.98 * stacks.Under("Waits.acquire"));
  EXPECT_LT(stacks.Holding("CountDownLatch") + stacks.Holding("getTask"), 0.01 * stacks.Total());
  EXPECT_GT(java.Profile("app.wall.collapsed").Under("Waits.enter;[blocked]"), 10);
  // The launcher of JDK 8 earns a warning of its own.
  EXPECT_LE(CountOf("WARNING", java.process.Out()), GetParam() == 8 ? 1 : 0);
  EXPECT_EQ(CountOf("warning", java.process.Out()), 0);
}

TEST(WaitingOnAnyJdk, WallHoldsAmongManyThreadsAndCanLeaveIdleWorkersOut) {
  Java java(kUsualJdk, {"Waits", "wall", "600", "2000", "2"},
            {.agent = "event=wall+cpu,wall=20ms,total,idle=0"});
  const Stacks stacks = java.Finish().Profile();
  ExpectEachNearTruth(stacks, java, 0.08);
  EXPECT_EQ(stacks.Holding("getTask"), 0);
}

TEST(WaitingOnAnyJdk, WallGivesShortTasksInALargePoolTheirTime) {
  Java java(kUsualJdk, {"Waits", "pool", "1500"}, {.agent = "event=wall,wall=20ms,total"});
  ExpectEachNearTruth(java.Finish().Profile(), java, 0.2);
}

TEST(WaitingOnAnyJdk, LockSamplesTheWaitsBelowItsThreshold) {
  Java java(kUsualJdk, {"Waits", "lock"}, {.agent = "event=lock,lock=30ms"});
  ExpectEachNearTruth(java.Finish().Profile(), java, 0.4);
  EXPECT_LT(java.Ledger().Number("/events/lock/taken"), 600);
}

TEST(WaitingOnAnyJdk, LeavesNothingBehindForTheNextRecording) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "event=wall+lock+live,wall=1ms,port=0"});
  for (int round = 0; round < 5; ++round) {
    java.Do("worker 10");
    ASSERT_EQ(java.Ask("stop"), "");
    ASSERT_EQ(java.Ask("start"), "");
  }
  ASSERT_EQ(java.Ask("stop"), "");
  ASSERT_EQ(java.Ask("start event=cpu,interval=1ms"), "");
  for (int round = 0; round < 30; ++round) java.Do("worker 10");
  const Stacks stacks = java.Finish().Profile();
  EXPECT_NEAR(stacks.Under("Puppet.second"), 300, 90);
  EXPECT_EQ(stacks.Holding("Sampler::Park") + stacks.Holding("::Park;") +
                stacks.Holding("WallSampler") + stacks.Under("[waiting]"),
            0);
}

class LiveHeap : public OnEachJdk {};
RUN_ON_JDKS_FROM(LiveHeap, 11);

TEST_P(LiveHeap, FindsALeakBesideTenTimesAsMuchGarbage) {
  // At the shorter interval the table has to thin them out.
  for (const std::string& interval : std::vector<std::string>{"256k", "4k"}) {
    Java java(GetParam(), {"Leak", "0"},
              {.agent = "event=live+alloc,depth=8,alloc=" + interval, .flags = {"-Xmx1g"}});
    const Stacks stacks = java.Finish().Profile();
    ExpectEachNearTruth(stacks, java, 0.2);
    EXPECT_GT(stacks.Under("Leak.leak;Leak$Link"), 0.9 * stacks.Total());
    EXPECT_LT(java.Ledger().Number("/events/live/taken"), 17'000);
  }
}

TEST(LiveHeapOnAnyJdk, GarbageThatFillsTheTableDoesNotWearALeakAway) {
  Java java(kUsualJdk, {"Leak", "2000"},
            {.agent = "event=live,depth=4,alloc=8k",
             .flags = {"-Xmx800m", "-Xmn400m", "-XX:+UseSerialGC"}});
  ExpectEachNearTruth(java.Finish().Profile(), java, 0.2);
}

TEST(LiveHeapOnAnyJdk, IsRefusedWhereItWouldKeepGarbageAlive) {
  if (Jdks(25).empty()) GTEST_SKIP();
  Java java(25, {"Puppet", "first 50"}, {.agent = "live", .flags = {"-XX:+UseZGC"}});
  EXPECT_THAT(java.Finish().Ledger().Warnings(),
              testing::Contains(testing::HasSubstr("live=force")));
  EXPECT_GT(java.Profile().Under("Puppet.first"), 0);
}

}  // namespace
}  // namespace candor
