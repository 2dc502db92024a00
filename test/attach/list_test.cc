#include <filesystem>

#include "src/cli/attach/java_command.h"
#include "src/cli/attach/jvm_list.h"
#include "src/cli/attach/perf_data.h"
#include "test/attach/idle_jvm.h"

namespace candor {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

JvmInfo Listed(pid_t pid) {
  for (const JvmInfo& info : ListJvms()) {
    if (info.pid == pid) return info;
  }
  return {};
}

class List : public testing::TestWithParam<int> {};
RUN_ON_EACH_JDK(List);

TEST_P(List, DescribesAJvmWithOrWithoutCounters) {
  for (const std::string& flag : Words{"-XX:+UsePerfData", "-XX:-UsePerfData"}) {
    const IdleJvm jvm(GetParam(), {.flags = {flag}});
    const JvmInfo info = Listed(jvm.Pid());
    EXPECT_EQ(info.main, "attach.Idle");
    EXPECT_EQ(info.arguments, "one two");
    // Some builds come without a `release` file.
    if (flag == "-XX:+UsePerfData" || std::filesystem::exists(JdkHome(GetParam()) + "/release")) {
      EXPECT_THAT(info.jdk, StartsWith(GetParam() == 8 ? "1.8" : std::to_string(GetParam())));
    }
    EXPECT_FALSE(info.has_candor);
    jvm.Load("");
    EXPECT_TRUE(Listed(jvm.Pid()).has_candor);
  }
}

TEST(Find, TakesAPidOrAJarsName) {
  const std::string name = "my app " + std::to_string(getpid());
  const IdleJvm jvm(kUsualJdk, {.flags = {"-jar", "./" + name + ".jar"},
                                .files = {{name + ".jar", Built("idle.jar")}}});
  EXPECT_EQ(FindJvm(name), jvm.Pid());
  EXPECT_EQ(FindJvm(std::to_string(jvm.Pid())), jvm.Pid());

  const std::string pid = std::to_string(jvm.Pid());
  for (const auto& thread : std::filesystem::directory_iterator("/proc/" + pid + "/task")) {
    if (thread.path().filename() == pid) continue;
    EXPECT_THAT(ErrorOf([&] { FindJvm(thread.path().filename().string()); }),
                HasSubstr("of process " + pid));
    break;
  }
}

TEST(Find, RefusesWhatIsNoJvm) {
  const Process shell({"sh", "-c", "echo ready; read line"}, "/");
  shell.AwaitOutput("ready");
  const std::string pid = std::to_string(shell.Pid());
  EXPECT_THAT(ErrorOf([&] { FindJvm(pid); }), HasSubstr("is 'sh', not a JVM"));
  shell.Type("");
  PollUntil(std::chrono::seconds(60), [&] { return !ProcEntry(shell.Pid()).IsAlive(); });
  EXPECT_THAT(ErrorOf([&] { FindJvm(pid); }), HasSubstr("zombie"));
  EXPECT_THAT(ErrorOf([] { FindJvm("2000000000"); }), HasSubstr("does not exist"));
  for (const char* const number : {"0", "4294967297", "99999999999999999999999"}) {
    EXPECT_THAT(ErrorOf([&] { FindJvm(number); }), HasSubstr("is not a pid"));
  }
}

TEST(Find, TakesTheNamesThatPeopleUse) {
  std::vector<JvmInfo> jvms;
  for (const char* const main : {"com.shop.Server", "/srv/lib/store-1.2.jar", "mod.a/org.b.Tool",
                                 "a.Main", "b.Main", "server.jar"}) {
    jvms.push_back({static_cast<pid_t>(jvms.size() + 1), "", main, "", "", false});
  }
  for (const auto& [name, pid] : std::map<std::string, pid_t>{{"Server", 1},
                                                              {"COM.shop.server", 1},
                                                              {"store-1.2", 2},
                                                              {"Store-1.2.jar", 2},
                                                              {"lib/store-1.2.jar", 2},
                                                              {"mod.a", 3},
                                                              {"tool", 3},
                                                              {"org.b.Tool", 3},
                                                              {"a.Main", 4},
                                                              {"server", 6},
                                                              {"./server.jar", 6}}) {
    EXPECT_EQ(ChooseJvm(name, jvms), pid) << name;
  }
  EXPECT_THAT(ErrorOf([&] { ChooseJvm("Main", jvms); }),
              AllOf(HasSubstr("4 'a.Main', 5 'b.Main'"), Not(HasSubstr("Server"))));
  EXPECT_THAT(ErrorOf([&] { ChooseJvm("SERVER", jvms); }), HasSubstr("several"));
  for (const char* const name : {"jar", "", "/other/store-1.2.jar"}) {
    EXPECT_THAT(ErrorOf([&] { ChooseJvm(name, jvms); }),
                AllOf(HasSubstr("no JVM matches"), HasSubstr("1 'com.shop.Server'")));
  }
}

TEST(CommandLine, SeparatesTheJvmsOptionsFromThePrograms) {
  const JavaCommand command =
      ParseJavaCommand({"java", "-p", "mods", "-m", "a/b.C", "-XX:+Flag", "@file"}, {},
                       [](const std::string&) { return std::nullopt; });
  EXPECT_EQ(command.main, "a/b.C");
  EXPECT_EQ(command.arguments, "-XX:+Flag @file");
  EXPECT_FALSE(command.TurnsOn("Flag"));
  EXPECT_EQ(command.unread_file, "");
}

TEST(Counters, SurviveBeingCutShort) {
  const IdleJvm jvm(kUsualJdk);
  const std::string bytes =
      ReadFile("/tmp/hsperfdata_" + UserName(geteuid()) + "/" + std::to_string(jvm.Pid()));
  EXPECT_EQ(ParsePerfData(bytes).command, "attach.Idle one two");
  for (size_t size = 0; size < bytes.size(); size += 7) {
    EXPECT_THAT("attach.Idle one two", StartsWith(ParsePerfData(bytes.substr(0, size)).command));
  }
}

}  // namespace
}  // namespace candor
