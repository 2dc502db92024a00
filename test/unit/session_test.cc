#include "src/agent/session.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/descriptor.h"
#include "test/unit/session_fixture.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST_F(SessionTest, RepeatsAreHarmlessAndARestartAddsUp) {
  Launch("a.collapsed,alloc");
  Do({"stop", "start", "start", "stop", "stop", "start", "stop"});
  EXPECT_EQ(ReadFile(folder_ / "a.collapsed"), "[cpu] 2\n");
  EXPECT_EQ(ReadFile(folder_ / "a.alloc.collapsed"), "[alloc] 2\n");
  EXPECT_THAT(folder_.Names(), ElementsAre("a.alloc.collapsed", "a.collapsed"));
}

TEST_F(SessionTest, AnotherPathOrEventBeginsAnotherProfile) {
  Launch("a-%n-%%.collapsed");
  Do({"start", "stop", "start", "stop", "start file=b", "stop", "start event=alloc", "stop"});
  EXPECT_THAT(folder_.Names(), ElementsAre("a-0-%.collapsed", "a-1-%.collapsed", "b"));
  EXPECT_EQ(ReadFile(folder_ / "a-1-%.collapsed"), "[cpu] 1\n");
  EXPECT_EQ(ReadFile(folder_ / "b"), "[alloc] 1\n");
}

TEST_F(SessionTest, SettingsShowAtOnceAndAreRefusedWhileRecording) {
  Launch("%p.collapsed");
  EXPECT_EQ(Ask("status"), "stopped," + folder_ / std::to_string(getpid()) + ".collapsed\n");
  Do({"set interval 9 3", "set maxFrames 64", "set logPath my file,1.hpl", "start"});
  EXPECT_EQ(Ask("get intervalMin") + Ask("get intervalMax") + Ask("get maxFrames"), "3\n9\n64\n");
  EXPECT_EQ(Ask("get logPath"), folder_ / "my file,1.hpl\n");
  EXPECT_THAT(Ask("set maxFrames 1"), HasSubstr("while recording"));
  EXPECT_THAT(Ask("start depth=1"), HasSubstr("already recording"));
  EXPECT_EQ(Ask("get maxFrames"), "64\n");
}

TEST_F(SessionTest, ARefusedStartChangesNothing) {
  Launch("a.collapsed");
  EXPECT_THAT(Ask("start interval=1ms,file=missing/b"), HasSubstr("No such file"));
  EXPECT_EQ(Ask("get interval") + Ask("status"), "10 10\nstopped," + folder_ / "a.collapsed\n");
}

TEST_F(SessionTest, ADurationIsForOneStart) {
  Launch("a.collapsed");
  Do({"start duration=1h", "start duration=1h"});
  Pass(61min);
  EXPECT_THAT(Ask("status"), StartsWith("stopped"));
  Do({"start"});
  Pass(61min);
  EXPECT_THAT(Ask("status"), StartsWith("started"));
}

TEST_F(SessionTest, DumpShowsAnyEventAndViewAndChangesNothing) {
  Launch("a.collapsed");
  EXPECT_EQ(Ask("dump"), "");
  Do({"start"});
  EXPECT_THAT(Ask("dump alloc"), HasSubstr("holds no 'alloc'"));
  Do({"stop", "start alloc", "dump file=now.collapsed"});
  EXPECT_EQ(Ask("dump event=alloc,threads"), "[alloc tid=2] 1\n");
  EXPECT_EQ(Ask("dump"), "[cpu] 1\n");
  EXPECT_EQ(ReadFile(folder_ / "now.alloc.collapsed"), "[alloc] 1\n");
  EXPECT_EQ(Ask("status"), "started," + folder_ / "a.collapsed\n");
}

TEST_F(SessionTest, ClientsNameFilesOnlyInsideTheLaunchsFolder) {
  const Folder other;
  std::filesystem::create_directory_symlink(other.Path(), folder_ / "link");
  Launch("a.collapsed");
  for (const std::string& path :
       {other / "x", std::string("../x"), std::string("link/x"), folder_.Path() + "-x/y"}) {
    for (const char* request :
         {"set logPath ", "start file=", "start ledger=", "dump file=", "dump ledger="}) {
      EXPECT_THAT(Ask(request + path), HasSubstr("is outside")) << request << path;
    }
  }
  EXPECT_THAT(other.Names(), IsEmpty());
}

TEST_F(SessionTest, AFailedWriteIsTriedAgainAtTheNextStop) {
  Launch("a.collapsed");
  Do({"start"});
  std::filesystem::remove(folder_.Path());
  EXPECT_THAT(Ask("stop"), StartsWith("error: cannot write"));
  EXPECT_EQ(Ask("dump"), "[cpu] 1\n");
  std::filesystem::create_directory(folder_.Path());
  Do({"stop"});
  EXPECT_EQ(ReadFile(folder_ / "a.collapsed"), "[cpu] 1\n");
}

TEST_F(SessionTest, ReplacesNoSpecialFileAndFollowsALink) {
  mkfifo((folder_ / "pipe").c_str(), 0600);
  EXPECT_THROW(Launch("pipe"), std::runtime_error);
  WriteFile(folder_ / "real", "old");
  std::filesystem::create_symlink("real", folder_ / "link");
  Launch("link");
  Do({"start", "stop"});
  EXPECT_EQ(ReadFile(folder_ / "real"), "[cpu] 1\n");
}

TEST_F(SessionTest, NeverReplacesTheProgramsOwnOutput) {
  Launch("a.collapsed");
  WriteFile(folder_ / "out", "earlier");
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    const Descriptor saved(dup(stream));
    dup2(Descriptor(open((folder_ / "out").c_str(), O_WRONLY | O_APPEND)).Get(), stream);
    const std::string reply = Ask("dump ledger=out");
    dup2(saved.Get(), stream);
    EXPECT_THAT(reply, HasSubstr("the program's own output"));
  }
  EXPECT_EQ(ReadFile(folder_ / "out"), "earlier");
}

TEST_F(SessionTest, ALinkThatAppearsDuringTheRecordingLeadsNowhere) {
  const Folder other;
  WriteFile(other / "x", "old");
  Launch("a.collapsed");
  Do({"start file=b.collapsed"});
  std::filesystem::create_symlink(other / "x", folder_ / "b.collapsed");
  EXPECT_THAT(Ask("stop"), HasSubstr("is outside"));
  EXPECT_EQ(ReadFile(other / "x"), "old");
}

TEST_F(SessionTest, PicksTheFormatByExtensionUnlessOneIsNamed) {
  Launch("a.pb.gz,alloc");
  Do({"start", "dump file=b.HTML", "dump file=c.html,collapsed,event=cpu", "stop"});
  EXPECT_THAT(folder_.Names(), ElementsAre("a.alloc.pb.gz", "a.pb.gz", "b.HTML", "c.html"));
  EXPECT_THAT(ReadFile(folder_ / "a.pb.gz"), StartsWith("\x1f\x8b"));
  EXPECT_THAT(ReadFile(folder_ / "b.HTML"), HasSubstr("<html"));
  EXPECT_EQ(ReadFile(folder_ / "c.html"), "[cpu] 1\n");
  EXPECT_EQ(Ask("dump"), "[cpu] 1\n");
  EXPECT_THAT(Ask("dump flamegraph"), HasSubstr("<html"));
}

TEST_F(SessionTest, AOneOffRecordingIsNewEachTimeAndChangesNoSetting) {
  Launch("a.collapsed,interval=7ms");
  Do({"start oneoff,interval=1ms", "stop"});
  EXPECT_THAT(Ask("start oneoff"), HasSubstr("never dumped"));
  Ask("dump");
  Do({"start oneoff"});
  EXPECT_THAT(Ask("start oneoff"), HasSubstr("already recording"));
  Do({"stop"});
  EXPECT_EQ(Ask("dump"), "[cpu] 1\n");
  EXPECT_EQ(Ask("get interval"), "7 7\n");
  EXPECT_THAT(folder_.Names(), IsEmpty());
}

TEST_F(SessionTest, NeverReplacesTheLog) {
  const Log log(folder_ / "x", LogLevel::kInfo);
  EXPECT_THROW(Session(ParseOptions("file=" + folder_ / "x", Scope::kLaunch), recorder_, log),
               std::invalid_argument);
}

TEST_F(SessionTest, SaysThatThereIsNothingToDumpToAFile) {
  Launch("a.collapsed");
  EXPECT_THAT(Ask("dump file=b.collapsed"), HasSubstr("nothing has been recorded"));
}

TEST_F(SessionTest, TheFileBesideAClientsFileStaysInsideTheFolderToo) {
  const Folder other;
  WriteFile(other / "x", "old");
  std::filesystem::create_symlink(other / "x", folder_ / "b.alloc.collapsed");
  Launch("a.collapsed,alloc");
  EXPECT_THAT(Ask("start file=b.collapsed"), HasSubstr("is outside"));
  Do({"start"});
  EXPECT_THAT(Ask("dump file=b.collapsed"), HasSubstr("is outside"));
  EXPECT_EQ(ReadFile(other / "x"), "old");
}

TEST_F(SessionTest, TheLedgerNeverOverwritesTheProfile) {
  EXPECT_THROW(Launch("a,ledger=" + folder_ / "./a"), std::invalid_argument);
  Launch("a");
  Do({"start", "dump file=/dev/null,ledger=/dev/null"});
  EXPECT_THAT(Ask("dump file=b,ledger=b"), HasSubstr("would overwrite"));
  EXPECT_THAT(folder_.Names(), IsEmpty());
}

TEST(Files, AnotherUsersFileInAStickyFolderIsRefusedAtOnce) {
  constexpr uid_t kNobody = 65534;
  // In /tmp, since another user may not reach the test's own folder.
  std::string path = "/tmp/candor-test-XXXXXX";
  const Descriptor file(mkstemp(path.data()));
  fchmod(file.Get(), 0666);
  const bool sticky = (std::filesystem::status("/tmp").permissions() &
                       std::filesystem::perms::sticky_bit) != std::filesystem::perms::none;
  const bool can_try = sticky && geteuid() == 0 && seteuid(kNobody) == 0;
  if (can_try) {
    EXPECT_THROW(CheckWritable(path), std::system_error);
    EXPECT_EQ(seteuid(0), 0);
  }
  unlink(path.c_str());
  if (!can_try) GTEST_SKIP() << "needs root and a sticky /tmp";
}

}  // namespace
}  // namespace candor
