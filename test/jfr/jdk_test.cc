#include "src/analysis/edit/edit.h"
#include "src/formats/read/read_profile.h"
#include "test/jfr/jdk_tools.h"
#include "test/jfr/recordings.h"

namespace candor {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// Writes a.jfr with a chunk for each of three seconds, and returns their sum.
Profile WriteSeconds(const Folder& folder, const std::set<Event>& events) {
  const std::vector<Profile> periods = {Period(0, events), Period(1, events), Period(2, events)};
  WriteFile(folder / "a.jfr", Jfr(periods));
  Profile sum;
  for (const Profile& period : periods) Merge(sum, period);
  return sum;
}

class JdkTools : public OnEachJdk {
 protected:
  const Folder folder_;
  const Profile profile_ =
      WriteSeconds(folder_, {Event::kCpu, Event::kAlloc, Event::kWall, Event::kLock, Event::kLive});
};

TEST_P(JdkTools, SeeTheTotalsOfTheCollapsedOutput) {
  Totals seen = TotalsOf(GetParam(), folder_);
  const Stacks cpu = CollapsedOf(profile_, Event::kCpu);
  EXPECT_EQ(seen["ExecutionSample"], cpu.Total());
  EXPECT_EQ(seen["ExecutionSample/STATE_RUNNABLE"], cpu.Total());
  EXPECT_NEAR(seen["ExecutionSample/thread=main"], cpu.Under("app/Main.main"), 3);
  EXPECT_NEAR(seen["ExecutionSample/.Chunk<int>::grow"], cpu.Under("Chunk<int>::grow"), 3);

  const Stacks wall = CollapsedOf(profile_, Event::kWall);
  EXPECT_EQ(seen["WallClockSample"], wall.Total());
  EXPECT_EQ(seen["WallClockSample/STATE_SLEEPING"], wall.Under("[waiting]"));
  EXPECT_EQ(seen["WallClockSample/STATE_BLOCKED_ON_MONITOR_ENTER"], wall.Under("[blocked]"));

  const Stacks alloc = CollapsedOf(profile_, Event::kAlloc);
  EXPECT_EQ(seen["ObjectAllocationSample"], alloc.Total());
  EXPECT_EQ(seen["ObjectAllocationSample/[[B"], alloc.Under("byte[][]"));

  const Stacks lock = CollapsedOf(profile_, Event::kLock);
  EXPECT_EQ(seen["JavaMonitorEnter/app.Cache"], lock.Under("app.Cache"));
  EXPECT_EQ(seen["ThreadPark"], lock.Holding("ReentrantLock"));
  EXPECT_EQ(seen["OldObjectSample"], CollapsedOf(profile_, Event::kLive).Total());

  for (const int second : {0, 1, 2}) {
    const std::string step = "Main.step" + std::to_string(second);
    const std::string then = "/second=" + std::to_string(kFirstSecond + second);
    EXPECT_NEAR(seen["ExecutionSample/app." + step], cpu.Under("app/" + step), 1);
    EXPECT_EQ(seen["ObjectAllocationSample" + then], alloc.Total() / 3);
    EXPECT_EQ(seen["ThreadPark" + then], seen["ThreadPark"] / 3);
    EXPECT_EQ(seen["GCPhasePause" + then], profile_.timeline.spans[second].duration_ns);
  }
}

TEST_P(JdkTools, PrintEveryEventWithItsUnits) {
  const std::string text = RunTool(GetParam(), {"jfr", "print", "a.jfr"}, folder_);
  for (const char* const part :
       {"app.Main.step2(int) line: 21", "objectClass = byte[][]", "weight = 512.0 kB",
        "duration = 3.00", "java.lang.String[]", "of two lines"}) {
    EXPECT_NE(text.find(part), std::string::npos) << part;
  }
  EXPECT_THAT(RunTool(GetParam(), {"jfr", "summary", "a.jfr"}, folder_),
              ContainsRegex("Chunks: 3.*jdk.GCPhasePause +3 "));
}

RUN_ON_JDKS_FROM(JdkTools, 11);

// It groups by the identity of constants, which outlasts a chunk only if their keys do.
TEST(JfrView, ShowsAMethodOfSeveralChunksOnce) {
  if (Jdks(21).empty()) GTEST_SKIP() << "jfr view came with JDK 21";
  const Folder folder;
  WriteSeconds(folder, {Event::kCpu});
  const std::string table =
      RunTool(Jdks(21).back(), {"jfr", "view", "hot-methods", "a.jfr"}, folder);
  EXPECT_EQ(CountOf("Chunk<int>::grow", table), 1) << table;
}

TEST(WallAlone, IsWrittenAsExecutionSamplesWithStates) {
  const Folder folder;
  const Stacks wall = CollapsedOf(WriteSeconds(folder, {Event::kWall}), Event::kWall);
  Totals seen = TotalsOf(kUsualJdk, folder);
  EXPECT_EQ(seen["ExecutionSample"], wall.Total());
  EXPECT_EQ(seen["ExecutionSample/STATE_SLEEPING"], wall.Under("[waiting]"));
}

// Only what is compared is on, with a period that is no default.
std::string SettingsFor(int jdk) {
  std::string events;
  const auto enable = [&](const char* type, const char* name, const char* value) {
    events += Enabled(type, name, value);
  };
  enable("ActiveSetting", "stackTrace", "false");
  enable("ExecutionSample", "period", "13 ms");
  enable("CPUTimeSample", "throttle", "5ms");
  enable("CPUTimeSamplesLost", "stackTrace", "false");
  enable("ObjectAllocationSample", "stackTrace", "true");
  for (const char* const type : {"JavaMonitorEnter", "ThreadPark", "GCPhasePause"}) {
    enable(type, "threshold", "0 ms");
  }
  // JDK 17 has both kinds on, and later ones only the new.
  if (jdk <= 17) {
    enable("ObjectAllocationInNewTLAB", "stackTrace", "true");
    enable("ObjectAllocationOutsideTLAB", "stackTrace", "true");
  }
  return "<configuration version='2.0'>" + events + "</configuration>";
}

using JdkRecording = OnEachJdk;

TEST_P(JdkRecording, IsReadAsRecordingFileReadsIt) {
  const int jdk = GetParam();
  const Folder folder;
  WriteFile(folder / "a.jfc", SettingsFor(jdk));
  Process busy(
      {JdkHome(jdk) + "/bin/java", "-XX:StartFlightRecording=settings=a.jfc,filename=a.jfr", "-cp",
       Runfile("test/jfr/programs.jar"), "Busy"},
      folder.Path());
  ASSERT_EQ(busy.Wait(), 0) << busy.Err();
  Totals seen = TotalsOf(kUsualJdk, folder);
  const Profile read = ReadProfile(folder / "a.jfr");

  const EventLedger& cpu = *read.ledger.Find(Event::kCpu);
  if (jdk >= 25) {
    EXPECT_EQ(cpu.interval, 5'000'000);
    EXPECT_EQ(cpu.dropped, seen["CPUTimeSamplesLost"]);
    EXPECT_EQ(cpu.Taken() - cpu.dropped, seen["CPUTimeSample/events"]);
    EXPECT_NEAR(cpu.sampled_total - cpu.dropped * cpu.interval, seen["CPUTimeSample"], cpu.Taken());
  } else {
    EXPECT_EQ(cpu.sampled_total, seen["ExecutionSample"] * 13'000'000);
    EXPECT_EQ(CollapsedOf(read, Event::kCpu).Under("Busy.work"), seen["ExecutionSample/Busy.work"]);
  }

  const Stacks alloc = CollapsedOf(read, Event::kAlloc);
  EXPECT_EQ(alloc.Total(),
            jdk > 17 ? seen["ObjectAllocationSample"]
                     : seen["ObjectAllocationInNewTLAB"] + seen["ObjectAllocationOutsideTLAB"]);
  EXPECT_GT(alloc.Under("Busy.main;Busy$$Lambda.run;Busy.lambda$main$0;Busy.work;long[]"), 0);

  // Ticks become nanoseconds with a rounding each.
  const Stacks lock = CollapsedOf(read, Event::kLock);
  const std::string parker = "java.util.concurrent.locks.ReentrantLock$NonfairSync";
  EXPECT_GT(lock.Under("Busy"), 40e6);
  EXPECT_NEAR(lock.Total(), seen["JavaMonitorEnter"] + seen["ThreadPark/" + parker], 1000);
  EXPECT_GT(lock.Under(parker), 40e6);
  EXPECT_EQ(lock.Holding("CountDownLatch"), 0);

  ASSERT_EQ(read.timeline.spans.size(), seen["GCPhasePause/events"]);
  const Span& last = read.timeline.spans.back();
  EXPECT_TRUE(seen.contains("GCPhasePause/second=" +
                            std::to_string((last.time_ns + last.duration_ns) / kSecondNs)));
  EXPECT_THAT(Sentences(read.ledger.warnings), testing::Contains(HasSubstr("another tool")));
}

RUN_ON_JDKS_FROM(JdkRecording, 8);

}  // namespace
}  // namespace candor
