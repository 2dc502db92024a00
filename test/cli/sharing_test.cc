// Several recordings, agents or users, and one JVM.

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "test/cli/candor_command.h"

namespace candor {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

void AwaitThread(pid_t pid, const std::string& name) {
  for (int tries = 0; tries < 1000; ++tries) {
    for (const auto& task :
         std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/task")) {
      if (ReadFile(task.path() / "comm") == name + "\n") return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  FAIL() << "no thread " << name;
}

class Beside : public OnEachJdk {};
RUN_ON_JDKS_FROM(Beside, 11);

TEST_P(Beside, EachRecordingGetsItsOwnEventsAndSpanWithTrueWeights) {
  Java java(GetParam(), {"Puppet"}, {.agent = "event=cpu+alloc+live,interval=10ms,total"});
  const Folder here;
  java.Do("first 400");
  java.Do("hoard 40");
  Process record(
      {CandorPath(), "record", std::to_string(java.process.Pid()), "-e", "cpu+wall+lock+alloc+live",
       "-i1ms", "--alloc=16k", "--wall=5ms", "--total", "-o", "a.collapsed", "--ledger=a.json"},
      here.Path());
  AwaitThread(java.process.Pid(), "candor-wall");
  for (const char* order : {"sleep 200", "worker 600", "allocate 300", "collect 1"}) java.Do(order);
  kill(record.Pid(), SIGINT);
  ASSERT_EQ(record.Wait(), 0) << record.Err();
  java.Do("first 400");
  java.Finish();

  const auto own = [&](const char* name) { return Stacks(ReadFile(here / name)); };
  EXPECT_EQ(own("a.collapsed").Under("Puppet.first"), 0);
  EXPECT_NEAR(own("a.collapsed").Under("Puppet.second"), 600e6, 60e6);
  EXPECT_GT(own("a.wall.collapsed").Under("Puppet.second"), 540e6);
  EXPECT_NEAR(own("a.alloc.collapsed").Under("Puppet.allocate") / (1 << 20), 300, 20);
  EXPECT_LT(own("a.live.collapsed").Holding("byte[]"), 1 << 20);
  EXPECT_GT(LedgerFile(ReadFile(here / "a.json")).Number("/events/cpu/taken"),
            PerfEventsAllowed() ? 500 : 100);

  EXPECT_NEAR(java.Profile().Under("Puppet.first"), 800e6, 90e6);
  EXPECT_NEAR(java.Profile().Under("Puppet.second"), 600e6, 60e6);
  EXPECT_NEAR(java.Profile("app.alloc.collapsed").Under("Puppet.allocate") / (1 << 20), 300, 20);
  EXPECT_NEAR(java.Profile("app.live.collapsed").Under("Puppet.hoard") / (1 << 20), 40, 22);
  const LedgerFile ledger = java.Ledger();
  EXPECT_NEAR(
      ledger.Number("/events/cpu/taken") * 10e6 / ledger.Number("/events/cpu/sampled_total"), 1,
      0.3);
  EXPECT_EQ(ledger.Number("/events/wall/taken"), 0);
}

TEST(BesideOnAnyJdk, EachRecordingHasItsOwnThreads) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "interval=1ms,onlythreads=main"});
  const Folder here;
  java.Do("worker 1");
  Process record({CandorPath(), "record", std::to_string(java.process.Pid()), "-e", "cpu+wall",
                  "-i1ms", "--onlythreads=worker", "-o", "a.collapsed"},
                 here.Path());
  AwaitThread(java.process.Pid(), "candor-wall");
  for (const char* order : {"sleep 200", "first 300", "worker 300"}) java.Do(order);
  java.Finish();
  ASSERT_EQ(record.Wait(), 0) << record.Err();
  const Stacks own(ReadFile(here / "a.collapsed"));
  EXPECT_NEAR(own.Under("Puppet.second"), 300, 90);
  EXPECT_EQ(own.Under("Puppet.first"), 0);
  EXPECT_NEAR(java.Profile().Under("Puppet.first"), 300, 90);
  EXPECT_EQ(java.Profile().Under("Puppet.second"), 0);
}

TEST(BesideOnAnyJdk, ACoarseIntervalLeavesNoThreadBlind) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "event=alloc,alloc=8m,port=0"});
  java.Do("allocate 2000");
  EXPECT_NEAR(Stacks(java.Ask("dump")).Under("Puppet.allocate") / (1 << 20), 2000, 650);
  EXPECT_NEAR(LedgerFile(java.Ask("stats")).Number("/events/alloc/taken"), 250, 80);
  for (const char* request : {"stop", "start oneoff,event=alloc,alloc=1g"})
    ASSERT_EQ(java.Ask(request), "");
  java.Do("allocate 100");
  for (const char* request : {"stop", "start file=b.collapsed,alloc=512k"})
    ASSERT_EQ(java.Ask(request), "");
  java.Do("allocate 100");
  EXPECT_NEAR(Stacks(java.Ask("dump")).Under("Puppet.allocate") / (1 << 20), 100, 35);
}

void RecordBriefly(const Java& java) {
  const Candor record(Folder(), {"record", std::to_string(java.process.Pid()), "-d", "0.1"});
  ASSERT_EQ(record.code, 0) << record.err;
}

TEST(BesideOnAnyJdk, RecordLeavesAStoppedRecordingItsSamplesAndItsDuration) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "start=0,port=0,interval=1ms,duration=2s"});
  java.Do("sleep 1");
  RecordBriefly(java);
  ASSERT_EQ(java.Ask("start"), "");
  for (const char* order : {"first 200", "sleep 2500"}) java.Do(order);
  EXPECT_THAT(java.Ask("status"), StartsWith("stopped"));
  ASSERT_EQ(java.Ask("stop"), "");
  RecordBriefly(java);
  for (const char* request : {"start", "stop"}) ASSERT_EQ(java.Ask(request), "");
  EXPECT_NEAR(java.Profile().Under("Puppet.first"), 200, 60);
}

TEST(BesideOnAnyJdk, RecordLeavesAnUnwrittenProfileToBeWrittenLater) {
  const Folder disk;
  Java java(kUsualJdk, {"Puppet"}, {.agent = "port=0,interval=1ms,file=" + disk / "a.collapsed"});
  java.Do("first 200");
  std::filesystem::remove_all(disk.Path());
  ASSERT_THAT(java.Ask("stop"), StartsWith("error: cannot write"));
  RecordBriefly(java);
  std::filesystem::create_directory(disk.Path());
  ASSERT_EQ(java.Ask("stop"), "");
  EXPECT_NEAR(Stacks(ReadFile(disk / "a.collapsed")).Under("Puppet.first"), 200, 60);
}

TEST(TwoJvms, WithOneFileBothKeepTheirProfiles) {
  const Folder disk;
  const Launch launch{.agent = "interval=1ms,file=" + disk / "a.collapsed"};
  Java first(kUsualJdk, {"Puppet"}, launch);
  first.Do("first 100");
  Java second(kUsualJdk, {"Puppet"}, launch);
  const std::string name = "a." + std::to_string(second.process.Pid()) + ".collapsed";
  second.Do("second 100");
  first.Finish();
  EXPECT_THAT(second.Finish().process.Err(), HasSubstr(name));
  EXPECT_GT(Stacks(ReadFile(disk / "a.collapsed")).Under("Puppet.first"), 50);
  EXPECT_GT(Stacks(ReadFile(disk / name)).Under("Puppet.second"), 50);
}

TEST(Interval, IsTheSizeOfAllocIfThatIsTheEvent) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "event=alloc,interval=1m"});
  EXPECT_EQ(java.Finish().Ledger().Number("/events/alloc/interval"), 1 << 20);
}

TEST(SecondCopy, HandsOverToTheFirst) {
  const Folder here;
  std::filesystem::copy_file(Runfile("src/agent/libcandor.so"), here / "other.so");
  std::vector<std::string> command = PuppetCommand(kUsualJdk);
  command.insert(command.begin() + 1,
                 "-agentpath:" + here / "other.so=interval=1ms,file=own.collapsed");
  command.insert(command.begin(), {"run", "-o", "a.collapsed", "--"});
  command.emplace_back("first 300");
  EXPECT_THAT(Candor(here, command).err, HasSubstr("loads Candor itself"));
  EXPECT_NEAR(Stacks(ReadFile(here / "own.collapsed")).Under("Puppet.first"), 300, 90);
  EXPECT_FALSE(std::filesystem::exists(here / "a.collapsed"));

  Java java(kUsualJdk, {"Puppet"}, {.agent = "interval=1ms"});
  java.Do("first 100");
  Process jcmd({JdkHome(kUsualJdk) + "/bin/jcmd", std::to_string(java.process.Pid()),
                "JVMTI.agent_load", here / "other.so", "\"interval=2ms\""},
               here.Path());
  jcmd.Wait();
  java.Do("second 300");
  java.process.Wait();
  EXPECT_THAT(java.process.Err(), HasSubstr("already recording"));
  EXPECT_NEAR(java.Profile().Under("Puppet.second"), 300, 90);
}

// A socket belongs to the user that its thread acts as.
std::string AskAs(uid_t user, int port, const std::string& request, bool hangs_up = false) {
  std::string reply;
  std::thread([&] {
    syscall(SYS_setresuid, -1, user, -1);
    const Client client(port);
    client.Send(request);
    if (!hangs_up) reply = client.Reply();
  }).join();
  return reply;
}

TEST(Port, ReplacesNoFileButAProfile) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "port=0"});
  WriteFile(java.folder / "app.jar", "PK");
  EXPECT_THAT(java.Ask("dump file=app.jar"), HasSubstr("not a Candor profile"));
  EXPECT_EQ(ReadFile(java.folder / "app.jar"), "PK");
}

TEST(Strangers, AreServedOnlyWithTheToken) {
  constexpr uid_t kNobody = 65534;
  if (geteuid() != 0) GTEST_SKIP() << "needs root";
  const std::string metrics = "GET /metrics HTTP/1.0\r\n\r\n";
  Java java(kUsualJdk, {"Puppet"}, {.agent = "port=0,http=0"});
  for (const char* request : {"stop\n", "dump\n", "status\n", "record\n"})
    EXPECT_THAT(AskAs(kNobody, java.Port(), request), StartsWith("error: only the JVM's user"));
  EXPECT_THAT(AskAs(kNobody, java.Port("HTTP"), metrics), StartsWith("HTTP/1.1 403"));

  // The kernel gives root for a socket that has been closed.
  kill(java.process.Pid(), SIGSTOP);
  AskAs(kNobody, java.Port(), "stop\n", true);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  kill(java.process.Pid(), SIGCONT);
  EXPECT_THAT(AskAs(0, java.Port("HTTP"), metrics), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(java.Ask("status"), StartsWith("started"));

  const Folder secrets;
  WriteFile(secrets / "token", "sesame");
  Java open(kUsualJdk, {"Puppet"}, {.agent = "port=0,tokenfile=" + secrets / "token"});
  EXPECT_THAT(AskAs(kNobody, open.Port(), "token sesame status\n"), StartsWith("started"));
}

}  // namespace
}  // namespace candor
