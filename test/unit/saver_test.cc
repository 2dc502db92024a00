#include <unistd.h>

#include <filesystem>

#include "test/unit/session_fixture.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

using Saving = SessionTest;

TEST_F(Saving, ALoopWritesEachSampleOnce) {
  Launch("a-%n.collapsed,loop=60s");
  Do({"start"});
  Pass(59s);
  EXPECT_THAT(folder_.Names(), ElementsAre("a-0.checkpoint.collapsed"));
  Pass(2s);
  recorder_.Sample();
  recorder_.Sample();
  Pass(60s);
  recorder_.Sample();
  Do({"stop", "stop"});
  ASSERT_THAT(folder_.Names(), ElementsAre("a-0.collapsed", "a-1.collapsed", "a-2.collapsed"));
  EXPECT_EQ(ReadFile(folder_ / "a-0.collapsed") + ReadFile(folder_ / "a-1.collapsed") +
                ReadFile(folder_ / "a-2.collapsed"),
            "[cpu] 1\n[cpu] 2\n[cpu] 1\n");
  EXPECT_EQ(Ask("dump"), "[cpu] 4\n");
}

TEST_F(Saving, ALoopAddsTheTimeToAFixedNameAndReplacesNothing) {
  Launch("a.pb.gz,loop=1s");
  Do({"start"});
  for (int period = 0; period < 3; ++period) Pass(1s);
  EXPECT_THAT(folder_.Names(),
              testing::AllOf(testing::SizeIs(3),
                             testing::Each(MatchesRegex("a-[0-9]{8}-[0-9]{6}.*\\.pb\\.gz"))));
}

TEST_F(Saving, KeepRemovesOnlyOwnUntouchedFiles) {
  WriteFile(folder_ / "a-99", "someone's");
  Launch("a-%n,loop=1s,keep=2,alloc");
  Do({"start"});
  Pass(1s);
  std::filesystem::remove(folder_ / "a-0");
  WriteFile(folder_ / "a-0", "someone's");
  std::filesystem::last_write_time(folder_ / "a-0",
                                   std::filesystem::file_time_type::clock::now() + 1h);
  for (int period = 0; period < 3; ++period) Pass(1s);
  Do({"stop", "start", "stop"});
  EXPECT_THAT(folder_.Names(), ElementsAre("a-0", "a-4", "a-4.alloc", "a-5", "a-5.alloc", "a-99"));
}

TEST_F(Saving, APeriodThatCannotBeWrittenJoinsTheNext) {
  Launch("a-%n,loop=1s");
  Do({"start"});
  std::filesystem::remove(folder_.Path());
  Pass(1s);
  EXPECT_TRUE(session_->Started()->FailsToWrite());
  recorder_.Sample();
  std::filesystem::create_directory(folder_.Path());
  Pass(1s);
  EXPECT_FALSE(session_->Started()->FailsToWrite());
  EXPECT_EQ(ReadFile(folder_ / "a-0"), "[cpu] 2\n");
}

TEST_F(Saving, ForceNoKeepsAFileThatIsThereOrAppearsMeanwhile) {
  const std::string pid = std::to_string(getpid());
  WriteFile(folder_ / "a.txt", "old");
  Launch("a.txt,force=n,collapsed");
  Do({"start"});
  session_->WriteNow();
  Do({"stop", "start file=b.txt"});
  WriteFile(folder_ / "b.txt", "old");
  Do({"stop"});
  EXPECT_THAT(folder_.Names(),
              ElementsAre("a." + pid + ".txt", "a.txt", "b." + pid + ".txt", "b.txt"));
  EXPECT_EQ(ReadFile(folder_ / "a.txt") + ReadFile(folder_ / "b.txt"), "oldold");
}

TEST_F(Saving, DoeNoWritesOnlyWhenAsked) {
  Launch("a,doe=n");
  Do({"start"});
  session_->WriteNow();
  recorder_.Sample();
  session_->StopForExit();
  EXPECT_EQ(recorder_.Running(), 0);
  EXPECT_EQ(ReadFile(folder_ / "a"), "[cpu] 1\n");
}

TEST_F(Saving, AHeapDumpGoesBesideTheProfileButNotForAClientOfThePort) {
  Launch("java.hprof,heap=dump,format=b");
  Do({"start", "stop", "start heap=sites", "stop"});
  EXPECT_THAT(folder_.Names(), ElementsAre("java.hprof", "java.hprof.txt"));
  EXPECT_EQ(ReadFile(folder_ / "java.hprof"), "heap");
  EXPECT_THAT(Ask("start heap=dump"), HasSubstr("cannot be asked for over the port"));
}

TEST_F(Saving, HprofsBinaryFormatGivesTheNameToTheHeapDump) {
  Launch("heap.bin,heap=dump,format=b");
  Do({"start", "stop"});
  EXPECT_THAT(folder_.Names(), ElementsAre("heap.bin", "heap.bin.txt"));
  EXPECT_EQ(ReadFile(folder_ / "heap.bin"), "heap");
}

TEST_F(Saving, AJfrStreamHasLiveObjectsWhenAskedButNotEachPeriod) {
  Launch("a.jfr,event=live");
  Do({"start"});
  Pass(6s);
  EXPECT_THAT(folder_.Names(), ElementsAre("a.checkpoint.live.jfr"));
  session_->WriteNow();
  EXPECT_THAT(folder_.Names(), ElementsAre("a.checkpoint.live.jfr", "a.jfr"));
  Do({"stop"});
  EXPECT_THAT(folder_.Names(), ElementsAre("a.jfr"));
}

TEST_F(Saving, ACheckpointStandsInForTheFileUntilThatIsWritten) {
  WriteFile(folder_ / "a.collapsed", "");
  std::filesystem::permissions(folder_ / "a.collapsed", std::filesystem::perms::owner_all);
  Launch("a.collapsed,alloc");
  Do({"start"});
  Pass(1s);
  EXPECT_EQ(std::filesystem::status(folder_ / "a.checkpoint.collapsed").permissions(),
            std::filesystem::perms::owner_all);
  recorder_.Sample();
  EXPECT_EQ(ReadFile(folder_ / "a.checkpoint.collapsed"), "[cpu] 1\n");
  for (int samples = 2; samples < 20; ++samples, recorder_.Sample()) {
    Pass(10s);
    ASSERT_EQ(ReadFile(folder_ / "a.checkpoint.alloc.collapsed"),
              "[alloc] " + std::to_string(samples) + "\n");
  }
  Do({"stop"});
  EXPECT_THAT(folder_.Names(), ElementsAre("a.alloc.collapsed", "a.collapsed"));
}

class SavingAs : public SessionTest, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Format, SavingAs, testing::Values(".collapsed", ".jfr"));

TEST_P(SavingAs, WhatAJvmHadRecordedWhenItDiedOutlivesTheNextJvm) {
  const std::string file = "a" + GetParam();
  Launch(file);
  Do({"start"});
  recorder_.Sample();
  Pass(1s);
  session_.reset();
  const std::string left = ReadFile(folder_ / "a.checkpoint" + GetParam());
  Launch(file);
  Do({"start"});
  Pass(1s);
  Do({"stop"});
  EXPECT_THAT(folder_.Names(), testing::UnorderedElementsAre(file, "a.crashed" + GetParam()));
  EXPECT_EQ(ReadFile(folder_ / "a.crashed" + GetParam()), left);
  EXPECT_NE(ReadFile(folder_ / file), left);
}

TEST_P(SavingAs, TwoAgentsWithOneFileKeepBothProfiles) {
  const std::string options = "a" + GetParam() + ",ledger=" + folder_ / "l.json";
  Launch(options);
  Session other(ParseOptions("file=" + folder_ / options, Scope::kLaunch), recorder_, log_);
  Do({"start"});
  other.Start();
  Do({"stop"});
  const std::string first = ReadFile(folder_ / "a" + GetParam());
  other.StopForExit();
  session_.reset();
  other.Start();
  other.StopForExit();
  const std::string pid = "." + std::to_string(getpid());
  EXPECT_THAT(folder_.Names(),
              ElementsAre("a" + pid + GetParam(), "a" + GetParam(), "l" + pid + ".json", "l.json"));
  EXPECT_EQ(ReadFile(folder_ / "a" + GetParam()), first);
}

}  // namespace
}  // namespace candor
