#include <sys/syscall.h>

#include <csignal>

#include "test/support/java.h"

namespace candor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void ExpectRefusedAtLaunch(const Launch& launch, const std::string& cause) {
  Java java(kUsualJdk, {"Puppet", "first 1"}, launch);
  EXPECT_EQ(java.process.Wait(), 1) << launch.agent;
  EXPECT_EQ(java.process.Out(), "");
  EXPECT_THAT(java.process.Err(), HasSubstr(cause));
  EXPECT_EQ(CountOf("\n", java.process.Err()), 1) << java.process.Err();
  EXPECT_THAT(java.folder.Names(), IsEmpty());
}

TEST(Faults, ABadLaunchGivesOneLineBeforeTheProgramStarts) {
  const Java owner(kUsualJdk, {"Puppet"}, {.agent = "port=0"});
  const std::map<std::string, std::string> causes = {
      {"intervall=5ms", "unknown option 'intervall'; the nearest is 'interval'"},
      {"interval=fast", "'interval=fast': give a time"},
      {"keep=2", "'keep' needs 'loop'"},
      {"file=missing/app.collapsed",
       "cannot write 'missing/app.collapsed': No such file or directory"},
      {"file=.", "not a regular file"},
      {"log=missing/log", "cannot write the log 'missing/log'"},
      {"port=0,tokenfile=missing", "cannot read tokenfile 'missing'"},
      {"port=" + std::to_string(owner.Port()), "Address already in use"},
  };
  for (const auto& [options, cause] : causes) ExpectRefusedAtLaunch({.agent = options}, cause);
  ExpectRefusedAtLaunch({.flags = {"-agentpath:" + Runfile("src/agent/libcandor.so")}},
                        "loaded twice");
}

TEST(Faults, AFailedWriteLeavesTheOldFileWholeAndTheProfileForDump) {
  Java java(kUsualJdk, {"Puppet"},
            {.agent = "port=0,interval=1ms", .confinement = {.limits = {{RLIMIT_FSIZE, 4096}}}});
  WriteFile(java.folder / "app.collapsed", "old 1\n");
  java.Do("descend 500");
  EXPECT_EQ(java.Ask("stop"), "error: cannot write 'app.collapsed': File too large\n");
  EXPECT_GT(Stacks(java.Ask("dump")).Under("Puppet.descend"), 100);
  EXPECT_EQ(java.process.Wait(), 0);
  EXPECT_EQ(ReadFile(java.folder / "app.collapsed"), "old 1\n");
  EXPECT_THAT(java.folder.Names(), ElementsAre("app.collapsed"));
}

TEST(Faults, ThreadsPastTheShareOfDescriptorsGetTimers) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "needs perf events";
  Java java(kUsualJdk, {"Puppet", "crowd 60"},
            {.agent = "interval=4ms,total", .confinement = {.limits = {{RLIMIT_NOFILE, 256}}}});
  java.Finish();
  ExpectNearTruth(java.Profile(), java.Truth(), 0.01, 0.25);
  EXPECT_EQ(java.Ledger().Text("/events/cpu/engine"), "perf+timer");
  EXPECT_THAT(java.Ledger().Warnings(), IsEmpty());
}

TEST(Faults, AProgramThatUsesUpTheDescriptorsStillGetsItsProfile) {
  Java java(kUsualJdk, {"Puppet", "worker 1", "use-up-descriptors", "crowd 10"},
            {.agent = "interval=1ms", .confinement = {.limits = {{RLIMIT_NOFILE, 256}}}});
  // Of 200 ms; on a busy machine a thread can dodge many ticks.
  EXPECT_GT(java.Finish().Profile().Under("Puppet.second"), 40);
}

TEST(Faults, ThreadsWithoutATimerGetPerfEvents) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "needs perf events";
  Java java(kUsualJdk, {"Puppet", "first 200"},
            {.agent = "engine=timer,interval=1ms",
             .confinement = {.denied_system_calls = {SYS_timer_create}}});
  EXPECT_NEAR(java.Finish().Profile().Under("Puppet.first"), 200, 40);
  EXPECT_THAT(java.Ledger().Warnings(), ElementsAre(HasSubstr("could get no timer")));
}

TEST(Faults, WithNeitherEngineTheProgramRunsAndTheLedgerSaysWhy) {
  Java java(kUsualJdk, {"Puppet", "first 50"},
            {.confinement = {.denied_system_calls = {SYS_perf_event_open, SYS_timer_create}}});
  EXPECT_EQ(java.Finish().Profile().Total(), 0);
  EXPECT_THAT(java.Ledger().Warnings(),
              testing::Contains(HasSubstr("neither a perf event nor a timer")));
}

TEST(Faults, AnEarlierHandlerGetsItsOwnSignalsAndOnlyThose) {
  Java java(kUsualJdk, {"Puppet"},
            {.agent = "start=0,port=0,interval=200us",
             .flags = {"-agentpath:" + Runfile("test/programs/libother_profiler.so")}});
  int sent = 0;
  for (const char* request : {"start", "stop", "start engine=timer", "stop"}) {
    EXPECT_EQ(java.Ask(request), "");
    java.Do("crowd 5");
    kill(java.process.Pid(), SIGPROF);
    java.process.AwaitOutput("own signal", ++sent);
  }
  EXPECT_GT(java.Finish().Profile().Under("Puppet.second"), 0);
  EXPECT_EQ(CountOf("foreign signal", java.process.Out()), 0);
}

TEST(Faults, AStraySigprofDoesNotEndTheJvm) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "port=0"});
  EXPECT_EQ(java.Ask("stop"), "");
  kill(java.process.Pid(), SIGPROF);
  java.Do("first 10");
  java.Finish();
}

}  // namespace
}  // namespace candor
