#include <csignal>
#include <filesystem>

#include "test/cli/candor_command.h"

namespace candor {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

const std::vector<std::string> kDiesOfAFullHeap = {"-Xmx16m", "-XX:+UseSerialGC",
                                                   "-XX:+ExitOnOutOfMemoryError"};

// `candor run` with these flags, and with a folder of its own for temporary files.
std::vector<std::string> RunOfPuppet(const Folder& temporary, std::vector<std::string> flags = {}) {
  std::vector<std::string> command = {"/usr/bin/env",
                                      "TMPDIR=" + temporary.Path(),
                                      CandorPath(),
                                      "run",
                                      "-i1ms",
                                      "-e",
                                      "live+cpu",
                                      "--ledger=a.json",
                                      "-o",
                                      "a.collapsed",
                                      "--"};
  const std::vector<std::string> puppet = PuppetCommand(Jdks().back());
  flags.insert(flags.begin(), puppet.front());
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.end(), puppet.begin() + 1, puppet.end());
  return command;
}

// Up to JDK 17 that flag still lets the agent write the file itself.
class FullHeap : public OnEachJdk {};
RUN_ON_JDKS_FROM(FullHeap, 21);

TEST_P(FullHeap, TheAgentLeavesACheckpoint) {
  Java java(GetParam(), {"Puppet", "first 300", "sleep 3500", "leak"},
            {.agent = "interval=1ms", .flags = kDiesOfAFullHeap});
  EXPECT_EQ(java.process.Wait(), 3);
  EXPECT_NEAR(java.Profile("app.checkpoint.collapsed").Under("Puppet.first"), 300, 90);
}

TEST(SuddenEnd, RecordKeepsAllButTheLastSeconds) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "start=0,port=0"});
  const Folder here;
  const std::string pid = std::to_string(java.process.Pid());
  Process record({CandorPath(), "record", "localhost:" + std::to_string(java.Port()), "-i1ms", "-o",
                  "a.collapsed", "--ledger=a.json"},
                 here.Path());
  AwaitRecording(here, pid);
  for (const char* order : {"first 700", "second 700", "sleep 2000"}) java.Do(order);
  kill(java.process.Pid(), SIGKILL);
  ASSERT_EQ(record.Wait(), 0) << record.Err();
  const Stacks stacks(ReadFile(here / "a.collapsed"));
  EXPECT_NEAR(stacks.Under("Puppet.first"), 700, 100);
  EXPECT_NEAR(stacks.Under("Puppet.second"), 700, 100);
  const LedgerFile ledger(ReadFile(here / "a.json"));
  EXPECT_GT(ledger.Number("/duration_ns"), 1.9e9);
  EXPECT_THAT(ledger.Warnings(), testing::Contains(HasSubstr("did not finish")));
}

TEST(SuddenEnd, RunKeepsAllButTheLastSecondsAndCountsWhatIsAliveOnce) {
  const Folder here;
  const Folder temporary;
  std::vector<std::string> flags = kDiesOfAFullHeap;
  flags.front() = "-Xmx96m";
  Process run(RunOfPuppet(temporary, flags), here.Path());
  for (const char* order : {"first 300", "hoard 50", "collect 1", "sleep 3000", "hoard 100"})
    run.Type(order);
  EXPECT_EQ(run.Wait(), 3) << run.Err();
  EXPECT_NEAR(Stacks(ReadFile(here / "a.cpu.collapsed")).Under("Puppet.first"), 300, 90);
  EXPECT_GT(LedgerFile(ReadFile(here / "a.json")).Number("/duration_ns"), 1.9e9);
  EXPECT_NEAR(Stacks(ReadFile(here / "a.collapsed")).Under("Puppet.hoard") / (1 << 20), 65, 40);
  EXPECT_THAT(temporary.Names(), IsEmpty());
}

TEST(KilledCommand, RecordLeavesNoFileAndNoRecording) {
  PlainJvm jvm(kUsualJdk);
  const Folder here;
  Process record({CandorPath(), "record", jvm.Pid()}, here.Path());
  AwaitRecording(here, jvm.Pid());
  kill(record.Pid(), SIGKILL);
  record.Wait();
  EXPECT_EQ(Candor(here, {"status", jvm.Pid()}).out, "stopped\n");
  EXPECT_EQ(jvm.process.Wait(), 0);
  EXPECT_THAT(here.Names(), IsEmpty());
}

TEST(KilledCommand, RunLeavesAPrivateFolderThatTheNextRunRemoves) {
  namespace fs = std::filesystem;
  const Folder here;
  const Folder temporary;
  Process killed(RunOfPuppet(temporary), here.Path());
  killed.Type("sleep 1500");
  killed.AwaitOutput("done\n");
  const std::vector<std::string> left = temporary.Names();
  ASSERT_EQ(left.size(), 1);
  EXPECT_EQ(fs::status(temporary / left[0]).permissions(), fs::perms::owner_all);
  kill(killed.Pid(), SIGKILL);
  EXPECT_EQ(Process(RunOfPuppet(temporary), here.Path()).Wait(), 0);
  EXPECT_EQ(temporary.Names(), left) << "its JVM still runs";
  killed.Wait();
  for (int tries = 0; tries < 20 && !temporary.Names().empty(); ++tries)
    EXPECT_EQ(Process(RunOfPuppet(temporary), here.Path()).Wait(), 0);
  EXPECT_THAT(temporary.Names(), IsEmpty());
}

class Archives : public OnEachJdk {};
RUN_ON_JDKS_FROM(Archives, 21);

TEST_P(Archives, RunRunsTheProgramOrSaysWhyNot) {
  const Folder here;
  const auto run = [&](const char* flag, const char* more) {
    return Candor(here,
                  {"run", "-o", "a.collapsed", "--", JdkHome(GetParam()) + "/bin/java", flag, more,
                   "-cp", Runfile("test/programs/programs.jar"), "Puppet", "first 100"});
  };
  const Candor cached = run("-XX:+AutoCreateSharedArchive", "-XX:SharedArchiveFile=a.jsa");
  EXPECT_EQ(cached.code, 0) << cached.out << cached.err;
  EXPECT_GT(Stacks(ReadFile(here / "a.collapsed")).Under("Puppet.first"), 0);
  const Candor dumping = run("-XX:ArchiveClassesAtExit=b.jsa", "-Xshare:auto");
  EXPECT_TRUE(dumping.code == 0 ||
              dumping.err.find("leave out -XX:ArchiveClassesAtExit") != std::string::npos)
      << dumping.err;
}

}  // namespace
}  // namespace candor
