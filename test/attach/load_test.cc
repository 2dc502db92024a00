#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <future>

#include "test/attach/idle_jvm.h"

namespace candor {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

std::string InTmp(const std::string& name, const IdleJvm& jvm) {
  return "/tmp/" + name + std::to_string(jvm.Pid());
}

void ExpectRefusal(IdleJvm& jvm, const std::string& reason) {
  EXPECT_THAT(ErrorOf([&] { jvm.Load(""); }), HasSubstr(reason));
  EXPECT_FALSE(fs::exists(InTmp(".attach_pid", jvm)));
  EXPECT_EQ(jvm.Finish(), "");
}

class Load : public testing::TestWithParam<int> {};
RUN_ON_EACH_JDK(Load);

TEST_P(Load, WorksAgainAndAgainAndLeavesNoTrace) {
  IdleJvm jvm(GetParam());
  const std::string longest(1024, 'x');
  for (const std::string& options : Words{"a=1,b c", "", longest}) jvm.Load(options);
  EXPECT_THAT(ErrorOf([&] { jvm.Load(longest + "x"); }), HasSubstr("at most 1024 bytes"));
  EXPECT_FALSE(fs::exists(InTmp(".attach_pid", jvm)));
  EXPECT_EQ(jvm.Finish(), "call 1: a=1,b c\ncall 2: \ncall 3: " + longest + "\n");
}

TEST_P(Load, ServesClientsAtOnceWithOneCopyOfTheLibrary) {
  IdleJvm jvm(GetParam());
  const std::array<Folder, 4> installs;
  for (const Folder& each : installs) WriteFile(each / "libcandor.so", Built("libcounter.so"));
  std::vector<std::future<void>> clients;
  clients.reserve(installs.size());
  for (const Folder& each : installs) {
    clients.push_back(std::async(std::launch::async, [&jvm, library = each / "libcandor.so"] {
      JvmProcess(jvm.Pid()).LoadAgent(library, "x");
    }));
  }
  for (auto& client : clients) client.get();
  EXPECT_EQ(jvm.Finish(), "call 1: x\ncall 2: x\ncall 3: x\ncall 4: x\n");
}

TEST_P(Load, WaitsForAJvmThatIsStarting) {
  for (const char* const flag : {"-XX:+UsePerfData", "-XX:-UsePerfData", "-Xrs"}) {
    IdleJvm jvm(GetParam(), {.flags = {flag}, .wait = false});
    const std::string name = "/proc/" + std::to_string(jvm.Pid()) + "/comm";
    ASSERT_TRUE(PollUntil(std::chrono::seconds(60), [&] { return ReadFile(name) == "java\n"; }));
    jvm.Load("early");
    EXPECT_EQ(jvm.Finish(), "call 1: early\n") << flag;
  }
}

TEST_P(Load, ReusesALibraryThatHasBeenReplacedOnDisk) {
  IdleJvm jvm(GetParam());
  jvm.Load("old");
  fs::remove(jvm.Library());
  jvm.Load("deleted");
  WriteFile(jvm.Library(), Built("libcounter.so"));
  jvm.Load("new");
  EXPECT_EQ(jvm.Finish(), "call 1: old\ncall 2: deleted\ncall 3: new\n");
}

TEST_P(Load, ReusesALibraryThatHasMovedByItsSoname) {
  IdleJvm jvm(GetParam(), {.files = {{"libcandor.so", Built("libcounter_with_soname.so")}}});
  jvm.Load("old");
  fs::rename(jvm.Library(), jvm.folder / "libcandor.so.dpkg-tmp");
  fs::remove(jvm.folder / "libcandor.so.dpkg-tmp");
  WriteFile(jvm.Library(), Built("libcounter_with_soname.so"));
  jvm.Load("new");
  EXPECT_EQ(jvm.Finish(), "call 1: old\ncall 2: new\n");
}

TEST_P(Load, SaysWhyAnAgentFailed) {
  IdleJvm jvm(GetParam(), {.files = {{"text.so", std::string(100, 'x')}}});
  const JvmProcess process(jvm.Pid());
  EXPECT_THAT(ErrorOf([&] { process.LoadAgent(jvm.folder / "none.so", ""); }),
              HasSubstr("No such file"));
  EXPECT_THAT(ErrorOf([&] { process.LoadAgent(jvm.folder / "text.so", ""); }),
              AllOf(HasSubstr("could not load"), HasSubstr(GetParam() > 8 ? "ELF header" : "")));
  EXPECT_THAT(ErrorOf([&] { jvm.Load("fail"); }), HasSubstr("Agent_OnAttach returned -42"));
  const std::string socket = InTmp(".java_pid", jvm);
  const std::string counters = "/tmp/hsperfdata_" + UserName(geteuid()) + "/";
  EXPECT_THAT(ErrorOf([&] { jvm.Load("exit"); }), HasSubstr("hung up"));
  fs::remove(socket);
  fs::remove(counters + std::to_string(jvm.Pid()));
}

TEST_P(Load, RefusesWhereAttachIsDisabled) {
  for (const char* const flag : {"-XX:+UsePerfData", "-XX:-UsePerfData"}) {
    IdleJvm jvm(GetParam(), {.flags = {flag, "-XX:+DisableAttachMechanism"}});
    ExpectRefusal(jvm, "-XX:+DisableAttachMechanism");
  }
}

TEST_P(Load, ExplainsThatDynamicLoadingIsOff) {
  if (GetParam() == 8) GTEST_SKIP() << "JDK 8 has no such flag";
  IdleJvm jvm(GetParam(), {.flags = {"-XX:-EnableDynamicAgentLoading"}});
  ExpectRefusal(jvm, "restart it with -XX:+EnableDynamicAgentLoading");
}

TEST_P(Load, GetsANewSocketOrSaysThatItCannot) {
  IdleJvm jvm(GetParam());
  jvm.Load("before");
  fs::remove(InTmp(".java_pid", jvm));
  const std::string error = ErrorOf([&] { jvm.Load("after"); });
  if (GetParam() < 17 && error != "no error") {
    EXPECT_THAT(error, HasSubstr("has lost its attach socket"));
    EXPECT_EQ(jvm.Finish(), "call 1: before\n");
  } else {
    EXPECT_EQ(jvm.Finish(), "call 1: before\ncall 2: after\n") << error;
  }
}

TEST(Refusal, FindsDisabledAttachWhereverItWasSet) {
  const std::string flag = "-XX:+DisableAttachMechanism";
  for (IdleLaunch launch : std::vector<IdleLaunch>{
           {.wrapper = {"env", "JAVA_TOOL_OPTIONS=-Da=b " + flag}},
           {.wrapper = {"env", "JDK_JAVA_OPTIONS=@more"}, .files = {{"more", flag}}},
           {.flags = {"-XX:-DisableAttachMechanism"}, .wrapper = {"env", "_JAVA_OPTIONS=" + flag}},
           {.flags = {"@more"}, .files = {{"more", "# it's a comment\n\"" + flag + "\"\n"}}},
           {.flags = {"-XX:VMOptionsFile=more"}, .files = {{"more", flag}}},
           {.flags = {"-XX:Flags=more"}, .files = {{"more", "+DisableAttachMechanism\n"}}}}) {
    launch.flags.emplace_back("-XX:-UsePerfData");
    IdleJvm jvm(kUsualJdk, launch);
    ExpectRefusal(jvm, flag);
  }
}

TEST(Refusal, DoesNotGuessAtOptionsThatHaveGone) {
  IdleJvm jvm(kUsualJdk, {.flags = {"@more"}, .files = {{"more", "-XX:-UsePerfData"}}});
  fs::remove(jvm.folder / "more");
  ExpectRefusal(jvm, "'more' cannot be read");
}

TEST(Refusal, NeverSignalsAJvmThatWouldDieOfIt) {
  IdleJvm jvm(kUsualJdk, {.flags = {"-Xrs"}});
  fs::remove(InTmp(".java_pid", jvm));
  ExpectRefusal(jvm, "-Xrs");
}

TEST(Refusal, KnowsOpenJ9AndMuslByTheirLibraries) {
  for (const auto& [name, reason] : std::map<std::string, std::string>{
           {"libj9vm29.so", "OpenJ9"}, {"ld-musl-x86_64.so.1", "uses musl"}}) {
    IdleJvm jvm(kUsualJdk, {.wrapper = {"env", "LD_PRELOAD=./" + name},
                            .files = {{name, Built("libcounter.so")}}});
    ExpectRefusal(jvm, reason);
  }
}

TEST(Refusal, LeavesAStoppedJvmAlone) {
  IdleJvm jvm(kUsualJdk);
  kill(jvm.Pid(), SIGSTOP);
  const ProcEntry entry(jvm.Pid());
  PollUntil(std::chrono::seconds(60), [&] { return entry.Status().state == 'T'; });
  EXPECT_THAT(ErrorOf([&] { jvm.Load(""); }), HasSubstr("kill -CONT"));
  kill(jvm.Pid(), SIGCONT);
  EXPECT_EQ(jvm.Finish(), "");
}

TEST(Refusal, KnowsAForkedChildFromAJvm) {
  IdleJvm jvm(kUsualJdk);
  jvm.Load("fork");
  const pid_t child = std::stoi(jvm.process.Out().substr(std::size("ready\nchild")));
  EXPECT_THAT(ErrorOf([&] { JvmProcess{child}; }), HasSubstr("forked child"));
}

TEST(Refusal, KnowsAJvmThatHasEnded) {
  IdleJvm jvm(kUsualJdk);
  const JvmProcess process(jvm.Pid());
  EXPECT_TRUE(process.IsAlive());
  jvm.Finish();
  EXPECT_FALSE(process.IsAlive());
  EXPECT_THAT(ErrorOf([&] { process.LoadAgent(jvm.Library(), ""); }), HasSubstr("does not exist"));
}

TEST(Refusal, DoesNotTalkToAnotherListener) {
  IdleJvm jvm(kUsualJdk);
  const std::string path = InTmp(".java_pid", jvm);
  sockaddr_un address{AF_UNIX, {}};
  path.copy(address.sun_path, path.size());
  const Descriptor other(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  ASSERT_EQ(bind(other.Get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)), 0);
  listen(other.Get(), 1);
  EXPECT_FALSE(JvmProcess(jvm.Pid()).ConnectInTmp(".no-such-socket").IsOpen());
  ExpectRefusal(jvm, "process " + std::to_string(getpid()) + " listens there");
  fs::remove(path);
}

TEST(Leftovers, OfAKilledClientDoNotMatter) {
  IdleJvm jvm(kUsualJdk);
  WriteFile(InTmp(".attach_pid", jvm), "");
  jvm.Load("x");
  EXPECT_FALSE(fs::exists(InTmp(".attach_pid", jvm)));
  EXPECT_EQ(jvm.Finish(), "call 1: x\n");
}

}  // namespace
}  // namespace candor
