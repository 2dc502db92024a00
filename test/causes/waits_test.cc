#include <chrono>
#include <thread>

#include "test/causes/causes.h"

namespace candor {
namespace {

using namespace std::chrono_literals;

RUN_ON_OUTERMOST_JDKS(VirtualThreads, 21);
RUN_ON_OUTERMOST_JDKS(PlatformThreads, 8);

TEST_P(VirtualThreads, WallHasTheirTimeUnderTheirOwnStacksWithoutASafepoint) {
  Java java(
      GetParam(), {"Queues", "naps", "virtual", "6000"},
      {.agent = "event=wall,wall=5ms,total,threads", .flags = {"-Xlog:safepoint:file=safepoints"}});
  const Stacks stacks = java.Finish().Profile();
  for (const auto& [method, truth] : java.Truth())
    ExpectWithin(0.1, stacks.Under(method), truth, method);
  EXPECT_NEAR(stacks.Holding("[handler-* tid=") / stacks.Under("Queues.request"), 1, 0.05);
  EXPECT_LT(CountOf("Safepoint \"", ReadFile(java.folder / "safepoints")), 10);
  EXPECT_THAT(java.Ledger().Warnings(), testing::IsEmpty());
}

TEST_P(VirtualThreads, LockAndHolderHaveTheirWaits) {
  for (const auto& [mode, method, lock] :
       {std::tuple("lock", "Queues.awaitLock", "ReentrantLock$NonfairSync"),
        std::tuple("monitor", "Queues.awaitMonitor", "Queues$Ledger")}) {
    Java java(
        GetParam(), {"Queues", mode, "virtual", "2500"},
        {.agent = "event=lock+holder", .flags = {"-Djdk.virtualThreadScheduler.parallelism=8"}});
    const Stacks waits = java.Finish().Profile();
    const Stacks holders = java.Profile("app.holder.collapsed");
    const double truth = java.Truth().at(method);
    ExpectWithin(0.1, waits.Under(method), truth, mode);
    ExpectWithin(0.1, waits.Holding(lock), truth, mode);
    ExpectWithin(0.1, holders.Total(), truth, mode);
    EXPECT_NEAR(holders.Under("Queues.flush") / holders.Total(), 0.72, 0.17) << mode;
  }
}

TEST_P(VirtualThreads, ThoseThatAreOlderThanTheRecordingAreFoundHoweverMany) {
  Java java(GetParam(), {"Queues", "crowd", "virtual", "50000"}, {.agent = "start=0,port=0"});
  java.process.AwaitOutput("waiting");
  java.Ask("start event=wall,total");
  std::this_thread::sleep_for(1500ms);
  java.Ask("stop");
  ExpectWithin(0.1, java.Profile().Under("Queues.forGood"),
               50'000 * java.Ledger().Number("/duration_ns"), "wall");
}

TEST_P(VirtualThreads, ThoseThatTheJdkDoesNotTrackAreSaidToBeUnseen) {
  Java java(GetParam(), {"Queues", "naps", "virtual", "300"},
            {.agent = "event=wall", .flags = {"-Djdk.trackAllThreads=false"}});
  EXPECT_THAT(java.Finish().Ledger().Warnings(),
              testing::Contains(HasSubstr("up to 100% of the virtual threads")));
}

TEST_P(VirtualThreads, PinnedHasTheCarriersTimeByReason) {
  Java java(GetParam(), {"Queues", "pinned", "virtual", "2000"},
            {.agent = "event=pinned", .flags = {"-Djdk.virtualThreadScheduler.parallelism=4"}});
  const Stacks stacks = java.Finish().Profile();
  const std::map<std::string, double> truth = java.Truth();
  ExpectWithin(0.1, stacks.Under("class initializer"), truth.at("Queues.inInitializer"),
               "initializer");
  EXPECT_EQ(stacks.Under("class initializer"), stacks.Under("Queues$Slow.<clinit>"));
  if (GetParam() < 24) {
    ExpectWithin(0.1, stacks.Under("synchronized"), truth.at("Queues.inMonitor"), "synchronized");
  } else {
    EXPECT_LT(stacks.Under("Queues.inMonitor"), 0.02 * truth.at("Queues.inMonitor"));
  }
  EXPECT_EQ(stacks.Under("Queues.longNap"), 0);
}

TEST_P(VirtualThreads, TheirDeadlockIsFound) {
  Java java(GetParam(), {"Queues", "crossed", "virtual", "1200"}, {.agent = "event=holder"});
  EXPECT_THAT(java.Finish().Ledger().Warnings(),
              testing::ElementsAre(
                  ContainsRegex("deadlock: .*'left'.*'right'|deadlock: .*'right'.*'left'")));
}

TEST(Pinned, IsRefusedByNameBeforeJdk21AndTheOthersGoOn) {
  Java java(kUsualJdk, {"Puppet", "first 50"}, {.agent = "event=cpu+pinned"});
  EXPECT_THAT(java.Finish().Ledger().Warnings(),
              testing::Contains(HasSubstr("'pinned' needs virtual threads")));
  EXPECT_GT(java.Profile().Total(), 0);
}

TEST_P(PlatformThreads, HolderChargesTheWaitersTimeToWhatTheHolderDid) {
  for (const auto& [mode, method] :
       {std::pair("lock", "Queues.awaitLock"), std::pair("monitor", "Queues.awaitMonitor")}) {
    Java java(GetParam(), {"Queues", mode, "platform", "2500"}, {.agent = "event=holder"});
    const Stacks stacks = java.Finish().Profile();
    const std::map<std::string, double> truth = java.Truth();
    ExpectWithin(0.1, stacks.Total(), truth.at(method), mode);
    ExpectWithin(0.1, stacks.Holding(std::string("[waiter at ") + method), truth.at(method), mode);
    const double held = truth.at("Queues.flush") + truth.at("Queues.compute");
    for (const char* const work : {"Queues.flush", "Queues.compute"})
      EXPECT_NEAR(stacks.Under(work) / stacks.Total(), truth.at(work) / held, 0.08)
          << mode << ' ' << work;
  }
}

TEST(Holder, BlamesNothingThatRunsOutsideABriefLock) {
  Java java(kUsualJdk, {"Queues", "brief", "platform", "2000"},
            {.agent = "event=holder,holder=2ms"});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Queues.inside"), 0);
  EXPECT_LT(stacks.Under("Queues.outside"), 0.1 * stacks.Under("Queues.inside"));
}

TEST_P(PlatformThreads, ADeadlockThatIsOlderThanTheRecordingIsGivenWithEachStack) {
  Java java(GetParam(), {"Queues", "deadlock", "platform", "2500"}, {.agent = "start=0,port=0"});
  std::this_thread::sleep_for(700ms);
  java.Ask("start event=lock+holder,file=app.jfr");
  java.Finish();
  const std::string report = Candor(java.folder, {"report", "app.jfr", "-e", "lock"}).out;
  EXPECT_THAT(report, ContainsRegex("'payer' holds a Queues.Ledger that 'refunder' waits for, and "
                                    "itself waits in\n(    .*\n)*    Queues.transfer:"));
  EXPECT_THAT(report, ContainsRegex("'refunder' holds a .*ReentrantLock.* that 'payer' waits for, "
                                    "and itself waits in\n    Queues.refund:"));
  EXPECT_THAT(report, ContainsRegex("waited in Queues.refund:[0-9]+ for a Queues.Ledger\n +while "
                                    "Queues.transfer:[0-9]+ held it"));
  EXPECT_THAT(report, HasSubstr("Warning: deadlock: '"));
}

TEST(Holder, ACycleThatATimeoutWillBreakIsNoDeadlock) {
  Java java(kUsualJdk, {"Queues", "timed", "platform", "1200"}, {.agent = "event=holder"});
  EXPECT_THAT(java.Finish().Ledger().Warnings(), testing::IsEmpty());
  EXPECT_GT(java.Profile().Under("Queues.cross"), 1e9);
}

TEST_P(PlatformThreads, LockHasWaitsThatBeganBeforeTheRecordingOrDoNotEnd) {
  Java java(GetParam(), {"Queues", "older", "platform"}, {.agent = "start=0,port=0"});
  java.process.AwaitOutput("waiting");
  java.Ask("start event=lock,threads");
  const auto start = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(1500ms);
  java.process.Type("");
  const auto held_ns = static_cast<double>((std::chrono::steady_clock::now() - start).count());
  std::this_thread::sleep_for(700ms);
  java.Ask("stop");
  const Stacks stacks = java.Profile();
  ExpectWithin(0.1, stacks.Holding("[parked tid"), held_ns, "a park that ended");
  ExpectWithin(0.1, stacks.Under("Queues.awaitMonitor;Queues$Ledger"), held_ns, "a monitor");
  ExpectWithin(0.05, stacks.Under("Queues.endless"), java.Ledger().Number("/duration_ns"),
               "a park that did not end");
}

TEST(WallReport, SplitsPoolsSaysWhichIsBusyAndLeavesOutIdleServiceThreads) {
  Java java(kUsualJdk, {"Queues", "pools", "platform"}, {.agent = "event=wall,file=app.txt"});
  const std::string report = ReadFile(java.Finish().folder / "app.txt");
  // What they do not wait, they run between two naps.
  EXPECT_THAT(
      report,
      ContainsRegex(" ([0-9]|10)% +0% +(9[0-9]|100)% +0% +0%  pool-1-thread-\\* \\(3 threads\\)"));
  EXPECT_THAT(report, ContainsRegex("(9[0-9]|100)%  pool-2-thread-\\* \\(2 threads\\)"));
  EXPECT_THAT(report, HasSubstr("All 3 workers of pool-1-thread-* were busy for at least 100%"));
  EXPECT_THAT(
      report,
      Not(ContainsRegex("of pool-2|Reference|Finalizer|candor-|Cleaner|other JVM threads")));
}

void ExpectEachPeer(const Java& java) {
  const Stacks stacks = java.Profile();
  for (const auto& [peer, truth] : java.Truth())
    ExpectWithin(0.1, stacks.Holding(peer + ";"), truth, peer);
  EXPECT_GT(stacks.Holding(";client 127.0.0.1 of :"), 0);
  EXPECT_GT(stacks.Holding(";listening on :"), 0);
}

TEST_P(PlatformThreads, IoHasTheTimeByPeerAndPath) {
  Java java(GetParam(), {"Exchanges", "peers", "platform", "2000"},
            {.agent = "event=io", .flags = {"-Xcheck:jni"}});
  ExpectEachPeer(java.Finish());
  EXPECT_THAT(java.process.Out(), Not(HasSubstr("WARNING in native method: JNI local refs")));
}

TEST_P(VirtualThreads, IoHasTheirTimeByPeer) {
  Java java(GetParam(), {"Exchanges", "peers", "virtual", "3000"}, {.agent = "event=io,wall=5ms"});
  ExpectEachPeer(java.Finish());
}

TEST_P(PlatformThreads, IoHasACallThatBeganBeforeTheRecordingAndDoesNotEnd) {
  Java java(GetParam(), {"Exchanges", "older", "platform"}, {.agent = "start=0,port=0"});
  java.process.AwaitOutput("waiting");
  java.Ask("start event=io");
  std::this_thread::sleep_for(800ms);
  java.Ask("stop");
  ExpectWithin(0.05,
               java.Profile().Under("127.0.0.1:" +
                                    std::to_string(static_cast<int>(java.Truth().at("port")))),
               java.Ledger().Number("/duration_ns"), "the read");
}

TEST(Io, PathsAreBoundedInNumberAndAppearWithNoOtherEvent) {
  Java java(kUsualJdk, {"Exchanges", "files", "platform"},
            {.agent = "event=io+cpu+wall+nativemem,io=0"});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Holding("/part-1.dat;"), 0);
  EXPECT_GT(stacks.Holding("/part-*.dat;"), 0);
  EXPECT_LT(CountOf("/part-", ReadFile(java.folder / "app.collapsed")), 260);
  for (const char* const other :
       {"app.cpu.collapsed", "app.wall.collapsed", "app.nativemem.collapsed"})
    EXPECT_THAT(ReadFile(java.folder / other), Not(HasSubstr("part-")));
}

}  // namespace
}  // namespace candor
