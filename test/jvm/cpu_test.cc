#include <sys/syscall.h>

#include <cmath>

#include "test/support/java.h"

namespace candor {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class CpuProfile : public OnEachJdk {};
RUN_ON_JDKS_FROM(CpuProfile, 8);

// About five standard deviations: 1,600 samples with perf events, and 400 ticks without.
double ShareError() { return PerfEventsAllowed() ? 0.05 : 0.12; }

TEST_P(CpuProfile, ChargesEachMethodTheTimeThatTheJvmMeasured) {
  Java java(GetParam(), {"Shares"}, {.agent = "interval=1ms,total"});
  const Stacks stacks = java.Finish().Profile();
  ExpectNearTruth(stacks, java.Truth(), ShareError(), 2 * ShareError());
  EXPECT_LT(stacks.Under("Shares.nap"), 0.04 * stacks.Total());
  EXPECT_THAT(java.process.Out(), Not(HasSubstr("candor")));
}

TEST_P(CpuProfile, HasALedgerThatAccountsForEverySample) {
  Java java(GetParam(), {"Puppet", "first 1000"}, {.agent = "interval=2ms"});
  const LedgerFile ledger = java.Finish().Ledger();
  const auto cpu = [&](const char* field) {
    return ledger.Number(std::string("/events/cpu/") + field);
  };
  EXPECT_EQ(ledger.Text("/events/cpu/engine"), PerfEventsAllowed() ? "perf" : "timer");
  EXPECT_EQ(cpu("taken"), cpu("whole") + cpu("incomplete") + cpu("dropped"));
  EXPECT_NEAR(java.Profile().Total(), cpu("sampled_total") / 2e6, 0.5);
  EXPECT_GT(cpu("metered_total"), java.Truth().at("Puppet.first"));
  EXPECT_NEAR(cpu("sampled_total") / cpu("metered_total"), 1, 0.2);
  EXPECT_GT(ledger.Number("/own_cpu_ns"), 0);
  EXPECT_GT(ledger.Number("/own_memory_bytes"), 0);
  EXPECT_THAT(java.process.Err(),
              HasSubstr(std::to_string(std::lround(cpu("taken"))) + " samples"));
}

TEST_P(CpuProfile, FallsBackToTimersWherePerfEventsAreDenied) {
  Java java(GetParam(), {"Shares"},
            {.agent = "interval=5ms,total",
             .confinement = {.denied_system_calls = {SYS_perf_event_open}}});
  java.Finish();
  ExpectNearTruth(java.Profile(), java.Truth(), 0.14, 0.25);
  EXPECT_EQ(java.Ledger().Text("/events/cpu/engine"), "timer");
  EXPECT_THAT(java.Ledger().Warnings(), IsEmpty());
}

TEST_P(CpuProfile, GivesThreadsShorterThanTheIntervalTheirShare) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "needs perf events";
  Java java(GetParam(), {"BriefThreads"}, {.agent = "interval=2ms,total"});
  java.Finish();
  ExpectNearTruth(java.Profile(), java.Truth(), 0.06, 0.12);
}

TEST(CpuProfileOnAnyJdk, MissesNothingOfTheThreadsThatOutliveAStorm) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "needs perf events";
  Java java(kUsualJdk, {"Storm"}, {.agent = "interval=4ms,total"});
  java.Finish();
  ExpectNearTruth(java.Profile(), java.Truth(), 0.06, 0.1);
}

TEST_P(CpuProfile, ShowsInlinedMethodsAndTheirLines) {
  Java java(GetParam(), {"Inlined"},
            {.agent = "interval=1ms,lines,sig",
             .flags = {"-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,Inlined::light",
                       "-XX:CompileCommand=inline,Inlined::heavy"}});
  const Stacks stacks = java.Finish().Profile();
  const double in_outer = stacks.Holding(";Inlined.outer(J)J");
  EXPECT_GT(in_outer, 700);
  EXPECT_GT(stacks.Under("Inlined.outer(J)J:11;Inlined.heavy(J)J:4"), 0.6 * in_outer);
}

TEST_P(CpuProfile, NamesMethodsWhoseClassesAreGoneAndKeepsNoClassAlive) {
  Java java(GetParam(), {"Unloading"}, {.agent = "interval=500us,lines", .flags = {"-Xcheck:jni"}});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Unloading$Guest.run:13"), 50);
  EXPECT_LE(stacks.Under("[unknown_method]"), stacks.Total() / 200);
  EXPECT_EQ(java.Truth().at("alive"), 0);
  EXPECT_THAT(java.process.Out(), Not(HasSubstr("WARNING")));
}

TEST_P(CpuProfile, CoversTheJvmsOwnThreads) {
  Java java(GetParam(), {"Puppet", "collect 150"},
            {.agent = "interval=1ms,threads", .flags = {"-XX:+UseSerialGC"}});
  const Stacks stacks = java.Finish().Profile();
  // The collector runs on the VM thread, which no JVMTI event announces.
  const double process_ms = java.Ledger().Number("/events/cpu/metered_total") / 1e6;
  EXPECT_GT(stacks.Total() - stacks.Holding(";[main tid="), 0.3 * process_ms);
  if (GetParam() > 8) {
    EXPECT_GT(stacks.Holding(";[VM Thread tid="), 0.2 * process_ms);
  }
}

TEST_P(CpuProfile, SeesThreadsAndClassesThatAreOlderThanTheRecording) {
  Java java(GetParam(), {"Puppet"}, {.agent = "start=0,port=0,interval=1ms,threads"});
  java.Do("worker 100");
  EXPECT_EQ(java.Ask("start"), "");
  java.Do("worker 400");
  const Stacks stacks = java.Finish().Profile();
  EXPECT_NEAR(stacks.Under("Puppet.second;Meter.burn"), 400, 80);
  EXPECT_GE(stacks.Holding(";[worker tid="), stacks.Under("Puppet.second"));
}

TEST(CpuProfileOnAnyJdk, DoesNotKeepStepWithAPeriodicProgram) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "needs perf events";
  Java java(kUsualJdk, {"Periodic"}, {.agent = "interval=1ms,total"});
  java.Finish();
  ExpectNearTruth(java.Profile(), java.Truth(), 0.06, 0.1);
  EXPECT_THAT(java.Ledger().Warnings(), IsEmpty());
}

TEST(CpuProfileOnAnyJdk, MarksAStackThatIsCutAndNoOther) {
  Java java(kUsualJdk, {"Puppet", "descend 10", "descend 500"},
            {.agent = "interval=1ms,depth=100,native=0"});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_NEAR(stacks.Under("Puppet.obey;Puppet.descend"), 200, 60);
  EXPECT_NEAR(stacks.Under("[truncated];Puppet.descend"), 200, 60);
  for (const Stacks::Line& line : stacks.Lines()) {
    if (line.frames.front() != "[truncated]") continue;
    EXPECT_EQ(line.frames.size(), 101);
  }
  EXPECT_GT(java.Ledger().Number("/events/cpu/incomplete/truncated"), 0);
}

TEST(CpuProfileOnAnyJdk, LetsAThreadWorkWhoseStackTakesLongerToWalkThanTheInterval) {
  Java java(kUsualJdk, {"Deep"},
            {.agent = "interval=100us,depth=16384,threads,total", .flags = {"-Xint"}});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_NEAR(stacks.Holding(";[diver tid=") / java.Truth().at("diver"), 1, 0.2);
}

TEST(CpuProfileOnAnyJdk, KeepsAnOddThreadNameAsTextAllTheWayIntoTheFlameGraph) {
  Java java(kUsualJdk, {"Puppet", "odd-name"}, {.agent = "interval=1ms,threads"});
  const std::string name = "[a|b_c_[31m _ é😀\ufffd 12 tid=";
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Holding(";" + name), 50);

  Process draw({Runfile("scripts/flamegraph"), "app.collapsed"}, java.folder.Path());
  ASSERT_EQ(draw.Wait(), 0) << draw.Err();
  EXPECT_EQ(draw.Err(), "");
  EXPECT_THAT(draw.Out(), HasSubstr(name));
  EXPECT_THAT(draw.Out(),
              HasSubstr("all (" + std::to_string(std::lround(stacks.Total())) + " samples"));
}

TEST(CpuProfileOnAnyJdk, RespectsAndReportsTheUsersDebugFlag) {
  Java java(kUsualJdk, {"Puppet", "first 200"},
            {.flags = {"-XX:+UnlockDiagnosticVMOptions", "-XX:-DebugNonSafepoints"}});
  EXPECT_THAT(java.Finish().Ledger().Warnings(),
              testing::Contains(HasSubstr("DebugNonSafepoints")));
}

}  // namespace
}  // namespace candor
