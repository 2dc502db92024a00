#include <csignal>
#include <filesystem>
#include <thread>

#include "test/cli/candor_command.h"

namespace candor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class AttachToNewer : public OnEachJdk {};
RUN_ON_JDKS_FROM(AttachToNewer, 21);

// Any agent that asks for JVMTI at that moment crashes the JVM.
TEST_P(AttachToNewer, IsRefusedWhileANativeThreadHasNoThreadObject) {
  const Folder here;
  Process jvm({JdkHome(GetParam()) + "/bin/java", "-XX:+UseSerialGC", "-Xmx16m", "-Xint",
               "-XX:+StartAttachListener", "-Dguest=" + Runfile("test/programs/libguest.so"), "-cp",
               Runfile("test/programs/programs.jar"), "Stalled"},
              here.Path(), {});
  const std::string pid = std::to_string(jvm.Pid());
  jvm.AwaitOutput("stalled\n");
  EXPECT_NE(Candor(here, {"start", pid}).code, 0);
  ASSERT_THAT(jvm.Err(), HasSubstr("a native thread is stuck attaching")) << jvm.Out();
  jvm.Type("");
  jvm.AwaitOutput("attached\n");
  EXPECT_EQ(Candor(here, {"start", pid}).code, 0);
  EXPECT_EQ(jvm.Wait(), 0);
}

class Attach : public OnEachJdk {};
RUN_ON_JDKS_FROM(Attach, 8);

TEST_P(Attach, RecordsOlderThreadsAgainAndAgainEachTimeAfresh) {
  PlainJvm jvm(GetParam());
  const Folder here;
  // So that there is code compiled before the attach.
  jvm.process.Type("first 200");
  int orders = 2;
  jvm.process.AwaitOutput("done\n", orders);
  for (const auto& [order, method] : {std::pair{"worker 300", "Puppet.second"},
                                      {"first 300", "Puppet.first"},
                                      {"worker 300", "Puppet.second"}}) {
    Process record(
        {CandorPath(), "record", jvm.Pid(), "-i", "1ms", "-o", "a.collapsed", "--ledger", "a.json"},
        here.Path(), {});
    AwaitRecording(here, jvm.Pid());
    jvm.process.Type(order);
    jvm.process.AwaitOutput("done\n", ++orders);
    kill(record.Pid(), SIGINT);
    ASSERT_EQ(record.Wait(), 0) << record.Err();

    const Stacks stacks(ReadFile(here / "a.collapsed"));
    EXPECT_NEAR(stacks.Under(method), 300, 90);
    EXPECT_EQ(stacks.Under("Puppet.first") + stacks.Under("Puppet.second"), stacks.Under(method));
    EXPECT_THAT(record.Out(), HasSubstr("Meter.spin"));
    EXPECT_THAT(record.Out() + record.Err(), Not(HasSubstr("\x1b")));
    EXPECT_THAT(LedgerFile(ReadFile(here / "a.json")).Warnings(),
                testing::Contains(HasSubstr("compiled before the attach")));
  }
  EXPECT_EQ(jvm.process.Wait(), 0);
  EXPECT_THAT(jvm.folder.Names(), IsEmpty());
  EXPECT_THAT(jvm.process.Out() + jvm.process.Err(), Not(HasSubstr("[candor]")));
  EXPECT_FALSE(std::filesystem::exists("/tmp/.candor_pid" + jvm.Pid()));
}

TEST(AttachToAnyJdk, DoesNotWarnOfOlderCodeThatNoSampleLandsIn) {
  PlainJvm jvm(kUsualJdk);
  const Folder here;
  ASSERT_EQ(Candor(here, {"record", jvm.Pid(), "-d", "0.2", "-e", "wall", "-o", "a.collapsed",
                          "--ledger", "a.json"})
                .code,
            0);
  EXPECT_THAT(LedgerFile(ReadFile(here / "a.json")).Warnings(),
              Not(testing::Contains(HasSubstr("compiled before the attach"))));
}

TEST_P(Attach, KeepsTheProfileOfAJvmThatExitsMeanwhile) {
  PlainJvm jvm(GetParam());
  const Folder here;
  Process record(
      {CandorPath(), "record", jvm.Pid(), "-i1ms", "-e", "cpu+alloc", "-o", "a.collapsed"},
      here.Path(), {});
  AwaitRecording(here, jvm.Pid());
  for (const char* order : {"first 200", "allocate 64", "exit 3"}) jvm.process.Type(order);
  EXPECT_EQ(jvm.process.Wait(), 3);
  ASSERT_EQ(record.Wait(), 0) << record.Err();
  EXPECT_GT(Stacks(ReadFile(here / "a.collapsed")).Under("Puppet.first"), 100);
  if (GetParam() == 8) {
    EXPECT_THAT(record.Err(), HasSubstr("needs JDK 11"));
  } else {
    EXPECT_GT(Stacks(ReadFile(here / "a.alloc.collapsed")).Under("Puppet.allocate"), 30 << 20);
  }
}

TEST_P(Attach, WalksAsWellAsAfterALaunch) {
  const Folder here;
  Process java(
      {JdkHome(GetParam()) + "/bin/java", "-Dguest=" + Runfile("test/programs/libguest.so"), "-cp",
       Runfile("test/programs/programs.jar"), "CallGraph", "60"},
      here.Path(), {});
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  const Candor record(here, {"record", std::to_string(java.Pid()), "-d", "1", "-i", "500us", "-o",
                             "-", "--ledger=a.json"});
  ASSERT_EQ(record.code, 0) << record.err;
  const LedgerFile ledger(ReadFile(here / "a.json"));
  EXPECT_GT(ledger.Number("/events/cpu/whole"), 0.97 * ledger.Number("/events/cpu/taken"))
      << record.err;
  EXPECT_GT(Stacks(record.out).Under(GetParam() == 8 ? "[stub]" : "updateBytesCRC32"), 0);
}

TEST(Commands, StartDumpAndStopWorkWithoutAPort) {
  PlainJvm jvm(kUsualJdk);
  const Folder here;
  EXPECT_EQ(Candor(here, {"status", jvm.Pid()}).out, "stopped\n");
  EXPECT_THAT(Candor(here, {"dump", jvm.Pid()}).err, HasSubstr("never been recorded"));
  EXPECT_THAT(Candor(here, {"list"}).out, testing::ContainsRegex(jvm.Pid() + " [^\n]* - +Puppet"));

  ASSERT_EQ(Candor(here, {"start", jvm.Pid(), "-i", "1ms"}).code, 0);
  jvm.process.Type("first 200");
  jvm.process.AwaitOutput("done\n", 2);
  EXPECT_GT(Stacks(Candor(here, {"dump", jvm.Pid(), "--threads"}).out).Holding("[main tid="), 100);
  EXPECT_THAT(Candor(here, {"top", jvm.Pid(), "-d", "0.5"}).out, HasSubstr("the last 1 s"));
  EXPECT_THAT(Candor(here, {"top", jvm.Pid(), "-d", "0.5", "-t"}).out, HasSubstr("[main tid="));
  EXPECT_THAT(Candor(here, {"top", jvm.Pid(), "-d", "0.5", "--callers", "Puppet.first"}).out,
              HasSubstr("Callers of Puppet.first"));
  EXPECT_EQ(Candor(here, {"status", jvm.Pid()}).out, "started\n");
  ASSERT_EQ(Candor(here, {"stop", jvm.Pid()}).code, 0);
  EXPECT_THAT(here.Names(), ElementsAre(testing::MatchesRegex("candor-" + jvm.Pid() + "-.*html")));

  ASSERT_EQ(Candor(here, {"start", jvm.Pid(), "-o", "own.txt"}).code, 0);
  EXPECT_EQ(jvm.process.Wait(), 0);
  EXPECT_THAT(ReadFile(here / "own.txt"), HasSubstr("sample"));
}

TEST(Commands, DumpCutsAWindowThatHasMovedOn) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "window=5s,interval=1ms,port=0,total"});
  const Folder here;
  for (const char* order : {"sleep 3000", "first 200", "sleep 2200", "second 200"}) java.Do(order);
  ASSERT_EQ(java.Ask("stop"), "");
  const std::string pid = std::to_string(java.process.Pid());
  const Stacks late(Candor(here, {"dump", pid, "--from=-1.5s", "--total"}).out);
  EXPECT_EQ(late.Under("Puppet.first"), 0);
  const Stacks early(Candor(here, {"dump", pid, "--to=-1.5s", "--total"}).out);
  EXPECT_EQ(late.Under("Puppet.second") + early.Under("Puppet.second"),
            java.Profile().Under("Puppet.second"));
  EXPECT_GT(early.Under("Puppet.first"), 0);
  EXPECT_GT(late.Under("Puppet.second"), 0);
  EXPECT_THAT(Candor(here, {"dump", pid, "--from=-1m"}).err, HasSubstr("the window begins only"));
}

TEST(Commands, LeaveTheSettingsOfALaunchedAgentAloneByPortOrByPid) {
  const Folder here;
  WriteFile(here / "token", "s3cret\n");
  Java java(kUsualJdk, {"Puppet"},
            {.agent = "start=0,port=0,interval=7ms,tokenfile=" + here / "token"});
  const std::string port = "localhost:" + std::to_string(java.Port());
  java.Do("first 1");
  EXPECT_THAT(Candor(here, {"status", port}).err, HasSubstr("give --tokenfile"));
  for (const std::string& target : {port, std::to_string(java.process.Pid())}) {
    const Candor record(here, {"record", target, "--tokenfile", "token", "-d", "0.1", "-i", "1ms",
                               "--alloc=1m", "-o", "a.pb.gz"});
    EXPECT_EQ(record.code, 0) << record.err;
  }
  EXPECT_THAT(here.Names(), ElementsAre("a.alloc.pb.gz", "a.pb.gz", "token"));
  EXPECT_EQ(java.Ask("token s3cret get interval"), "7 7\n");
  EXPECT_EQ(java.Ask("token s3cret status"), "stopped,app.collapsed\n");
  EXPECT_THAT(java.Finish().folder.Names(), IsEmpty());
}

TEST(Commands, RecordAnotherUsersJvmInOtherNamespacesIntoTheCallersFile) {
  const Folder here;
  const std::string jar = Runfile("test/programs/programs.jar");
  // The JVM has a /tmp of its own, and cannot see the library.
  Process java(
      {"/usr/bin/unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c",
       R"(exec 3<"$1" && mount -t tmpfs none /tmp && cd /tmp && cat <&3 >elsewhere.jar &&
                   exec setpriv --reuid=65534 --regid=65534 --clear-groups "$0" -cp elsewhere.jar Puppet "first 1" "first 60000" "$2")",
       JdkHome(kUsualJdk) + "/bin/java", jar, here.Path()},
      here.Path(), {});
  if (Process({"/usr/bin/unshare", "--mount", "true"}, here.Path(), {}).Wait() != 0)
    GTEST_SKIP() << "needs root";
  java.AwaitOutput("done\n");
  const std::string task = std::to_string(java.Pid());
  const std::string pid =
      std::to_string(std::stoi(ReadFile("/proc/" + task + "/task/" + task + "/children")));
  const Candor record(here, {"record", pid, "-d", "0.5", "-o", "a.collapsed"});
  ASSERT_EQ(record.code, 0) << record.err;
  EXPECT_GT(Stacks(ReadFile(here / "a.collapsed")).Under("Puppet.first"), 0);
  kill(std::stoi(pid), SIGKILL);
}

TEST(Commands, RecordKeepsItsOwnProfileWhenOthersStopItAndStartTheirs) {
  PlainJvm jvm(kUsualJdk);
  const Folder here;
  Process record({CandorPath(), "record", jvm.Pid(), "-i", "1ms", "-o", "a.collapsed"}, here.Path(),
                 {});
  AwaitRecording(here, jvm.Pid());
  jvm.process.Type("first 100");
  jvm.process.AwaitOutput("done\n", 2);
  kill(record.Pid(), SIGSTOP);
  EXPECT_EQ(Candor(here, {"stop", jvm.Pid(), "-o", "/dev/null"}).code, 0);
  EXPECT_EQ(Candor(here, {"start", jvm.Pid()}).code, 0);
  kill(record.Pid(), SIGCONT);
  ASSERT_EQ(record.Wait(), 0) << record.Err();
  EXPECT_GT(Stacks(ReadFile(here / "a.collapsed")).Under("Puppet.first"), 50);
  EXPECT_EQ(Candor(here, {"status", jvm.Pid()}).out, "started\n");
}

TEST(Run, NeverKeepsAJvmFromStarting) {
  const Folder here;
  const std::string own_agent = "-agentpath:" + (std::filesystem::path(CandorPath()).parent_path() /
                                                 "../lib/libcandor.so=file=own.collapsed")
                                                    .native();
  const std::string java = JdkHome(kUsualJdk) + "/bin/java";
  EXPECT_EQ(Candor(here, {"run", "--", java, own_agent, "-version"}).code, 0);
  EXPECT_THAT(here.Names(), ElementsAre("own.collapsed"));
  const Candor refused(
      here,
      {"run", "-e", "alloc", "--", "sh", "-c",
       R"(JAVA_TOOL_OPTIONS=$(echo "$JAVA_TOOL_OPTIONS" | sed s,file=,file=/missing,) "$0" -version)",
       java});
  EXPECT_EQ(refused.code, 0);
  EXPECT_THAT(refused.err, HasSubstr("cannot write"));
}

TEST(Run, MergesEveryJvmAndPassesOnTheExitCode) {
  const Folder here;
  std::vector<std::string> command = {
      "run", "-i",          "1ms",
      "-o",  "a.collapsed", "--",
      "sh",  "-c",          R"("$@" "first 200" && "$@" "second 200" "exit 7")",
      "sh"};
  for (const std::string& word : PuppetCommand(8 == Jdks().front() ? 8 : kUsualJdk))
    command.push_back(word);
  const Candor run(here, command);
  EXPECT_EQ(run.code, 7) << run.err;
  EXPECT_THAT(run.out, Not(HasSubstr("Meter.spin")));
  const Stacks stacks(ReadFile(here / "a.collapsed"));
  EXPECT_NEAR(stacks.Under("Puppet.first"), 200, 60);
  EXPECT_NEAR(stacks.Under("Puppet.second"), 200, 60);
  EXPECT_EQ(Candor(here, {"run", "--", "no-such-program"}).code, 127);
  EXPECT_THAT(Candor(here, {"run", "--", "true"}).err, HasSubstr("started no JVM"));
}

TEST(Run, KeepsEveryEvent) {
  const Folder here;
  const Candor run(here, {"run", "-e", "cpu+alloc+wall+lock+live", "-o", "a.pb.gz", "--",
                          JdkHome(kUsualJdk) + "/bin/java", "-cp",
                          Runfile("test/programs/programs.jar"), "Waits", "lock"});
  ASSERT_EQ(run.code, 0) << run.err;
  EXPECT_THAT(here.Names(), ElementsAre("a.alloc.pb.gz", "a.live.pb.gz", "a.lock.pb.gz", "a.pb.gz",
                                        "a.wall.pb.gz"));
  const std::string locks = Candor(here, {"report", "a.pb.gz", "-e", "lock"}).out;
  EXPECT_THAT(locks, HasSubstr("Waits.acquire"));
  EXPECT_THAT(locks, HasSubstr("Waits$Gate"));
}

TEST(Run, PassesOnSignals) {
  const Folder here;
  std::vector<std::string> command = {CandorPath(), "run", "-i", "1ms", "-o", "a.collapsed", "--"};
  for (const std::string& word : PuppetCommand(kUsualJdk)) command.push_back(word);
  Process run(command, here.Path(), {});
  run.Type("first 100");
  run.AwaitOutput("done\n");
  kill(run.Pid(), SIGTERM);
  run.AwaitOutput("wrote");
  EXPECT_EQ(run.Wait(), 143);
  EXPECT_GT(Stacks(ReadFile(here / "a.collapsed")).Under("Puppet.first"), 50);
}

TEST(Run, GetsTheProfileOfADaemonThatOutlivesTheCommand) {
  const Folder here;
  std::vector<std::string> command = {
      "run",
      "-i",
      "1ms",
      "-o",
      "a.collapsed",
      "--",
      "sh",
      "-c",
      R"("$@" "first 100" "second 20000" >out 2>&1 & echo $! >pid; for i in $(seq 600); do grep -q done out && break; sleep 0.05; done)",
      "sh"};
  for (const std::string& word : PuppetCommand(kUsualJdk)) command.push_back(word);
  const Candor run(here, command);
  EXPECT_EQ(kill(std::stoi(ReadFile(here / "pid")), SIGTERM), 0);
  EXPECT_THAT(run.err, HasSubstr("runs on"));
  EXPECT_GT(Stacks(ReadFile(here / "a.collapsed")).Under("Puppet.first"), 50);
}

}  // namespace
}  // namespace candor
