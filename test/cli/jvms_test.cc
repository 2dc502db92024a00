#include <unistd.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <regex>

#include "test/cli/candor_command.h"

namespace candor {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string HostName() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string Unpacked(const Folder& folder, const std::string& name) {
  Process gzip({"/bin/sh", "-c", "gzip -dcf <\"$0\"", name}, folder.Path());
  EXPECT_EQ(gzip.Wait(), 0);
  return gzip.Out();
}

class JvmFacts : public OnEachJdk {};
RUN_ON_JDKS_FROM(JvmFacts, 8);

TEST_P(JvmFacts, AreInEveryFormatAndSecretsInNone) {
  const Folder here;
  std::filesystem::create_directory(here / "my apps");
  std::filesystem::copy_file(Runfile("test/programs/programs.jar"), here / "programs.jar");
  WriteFile(here / "manifest", "Main-Class: Puppet\nClass-Path: ../programs.jar\n");
  ASSERT_EQ(Process({JdkHome(kUsualJdk) + "/bin/jar", "cfm", "my apps/my shop.jar", "manifest"},
                    here.Path())
                .Wait(),
            0);
  const std::string agent = std::filesystem::canonical(Runfile("src/agent/libcandor.so"));
  Process java(
      {JdkHome(GetParam()) + "/bin/java", "-agentpath:" + agent + "=file=hunter2.jfr,interval=1ms",
       "-Xmx96m", "-XX:+UseParallelGC", "-Dpassword=hunter2", "-Dchild=a -XX:+hunter2",
       "-XX:OnOutOfMemoryError=echo hunter2", "-jar", "my apps/my shop.jar",
       "first 50 hunter2.jar"},
      here.Path());
  const std::string pid = std::to_string(java.Pid());
  ASSERT_EQ(java.Wait(), 0) << java.Err();
  std::filesystem::rename(here / "hunter2.jfr", here / "a.jfr");
  ASSERT_EQ(Candor(here, {"convert", "a.jfr", "-o", "a.pb.gz"}).code, 0);
  ASSERT_EQ(Candor(here, {"convert", "a.pb.gz", "-o", "a.html", "-o", "a.txt", "-o", "a.collapsed",
                          "--ledger=a.json"})
                .code,
            0);

  const std::string version = GetParam() == 8 ? "1.8.0_" : std::to_string(GetParam());
  EXPECT_THAT(ReadFile(here / "a.txt"),
              AllOf(HasSubstr("my shop.jar, pid " + pid + " on " + HostName() + "; JDK " + version),
                    HasSubstr(", Parallel")));
  EXPECT_THAT(ReadFile(here / "a.html"),
              HasSubstr("-agentpath:libcandor.so=... -Xmx96m -XX:+UseParallelGC -Dpassword=... "
                        "-Dchild=... -XX:OnOutOfMemoryError=..."));
  for (const char* name : {"a.jfr", "a.pb.gz", "a.html", "a.txt", "a.collapsed", "a.json"})
    EXPECT_EQ(CountOf("hunter2", Unpacked(here, name)), 0) << name;
  Process print({JdkHome(kUsualJdk) + "/bin/jfr", "print", "a.jfr"}, here.Path());
  EXPECT_EQ(print.Wait(), 0) << print.Err();
  EXPECT_THAT(print.Out(), HasSubstr("-Xmx96m"));
}

TEST(AttachedJvm, IsNamedAndIsOneInAllItsRecordings) {
  const PlainJvm jvm(kUsualJdk, {"-XX:+UseSerialGC"});
  const Folder here;
  for (const char* name : {"a.pb.gz", "b.jfr"})
    ASSERT_EQ(Candor(here, {"record", jvm.Pid(), "-d", "300ms", "-e", "wall", "-o", name}).code, 0);
  const std::string report = Candor(here, {"report", "a.pb.gz", "b.jfr", "--by", "jvm"}).out;
  EXPECT_THAT(report, ContainsRegex("100.0%[^\n]* Puppet, pid " + jvm.Pid()));
  EXPECT_THAT(report, HasSubstr(", Serial"));
}

TEST(AttachedJvm, HasItsTableShownOnceWhenStandardOutputGetsText) {
  const PlainJvm jvm(kUsualJdk);
  const Folder here;
  const Candor record(here, {"-o", "flat=3", "-d", "300ms", "-e", "wall", jvm.Pid()});
  ASSERT_EQ(record.code, 0) << record.err;
  EXPECT_EQ(CountOf("Puppet, pid " + jvm.Pid(), record.out + record.err), 1);
}

TEST(JdksRecording, NamesItsJvmWithoutSecrets) {
  const Folder here;
  std::vector<std::string> command = PuppetCommand(kUsualJdk);
  command.insert(command.begin() + 1, {"-XX:StartFlightRecording=filename=jdk.jfr",
                                       "-XX:+UseParallelGC", "-Dchild=a -XX:+hunter2"});
  command.emplace_back("first 300 hunter2");
  Process java(command, here.Path());
  const std::string pid = std::to_string(java.Pid());
  ASSERT_EQ(java.Wait(), 0);
  EXPECT_THAT(Candor(here, {"report", "jdk.jfr"}).out,
              ContainsRegex("Puppet, pid " + pid + "; JDK 17[^ ]*, Parallel"));
  const std::string page = Candor(here, {"convert", "jdk.jfr", "--html"}).out;
  EXPECT_EQ(CountOf("-XX:+UseParallelGC", page), 1);
  EXPECT_EQ(CountOf("hunter2", page), 0);
}

TEST(Run, KeepsItsJvmsApartAndGivesTheCommandsDuration) {
  const Folder here;
  std::vector<std::string> command = {"run",
                                      "-i",
                                      "1ms",
                                      "-o",
                                      "a.pb.gz",
                                      "-o",
                                      "a.jfr",
                                      "--",
                                      "sh",
                                      "-c",
                                      R"(date +%s%N >start; sleep 0.3
         sleep 1.5 | "$@" "first 200" & echo $! >first; sleep 1.5 | "$@" "second 200"; wait
         date +%s%N >end)",
                                      "sh"};
  for (const std::string& word : PuppetCommand(kUsualJdk)) command.push_back(word);
  const auto start = std::chrono::steady_clock::now();
  const Candor run(here, command);
  const std::chrono::duration<double> outer = std::chrono::steady_clock::now() - start;
  ASSERT_EQ(run.code, 0) << run.err;
  const double inner =
      (std::stod(ReadFile(here / "end")) - std::stod(ReadFile(here / "start"))) / 1e9;
  const std::string first = std::to_string(std::stoi(ReadFile(here / "first")));

  for (const char* name : {"a.pb.gz", "a.jfr"}) {
    const std::string report = Candor(here, {"report", name, "--by", "jvm"}).out;
    EXPECT_EQ(CountOf(" Puppet, pid ", report.substr(report.find("share"))), 2) << report;
    std::smatch seconds;
    ASSERT_TRUE(std::regex_search(report, seconds, std::regex("over ([0-9.]+) s"))) << report;
    EXPECT_GT(std::stod(seconds[1]), inner - 0.06);
    EXPECT_LT(std::stod(seconds[1]), outer.count() + 0.06);
    const Stacks stacks(Candor(here, {"convert", name, "--jvm", first}).out);
    EXPECT_NEAR(stacks.Under("Puppet.first"), 200, 60);
    EXPECT_EQ(stacks.Under("Puppet.second"), 0);
  }
  EXPECT_THAT(Candor(here, {"report", "a.jfr", "--jvm", first}).out,
              AllOf(HasSubstr("JVM: Puppet, pid " + first), Not(HasSubstr("2 JVMs"))));
  EXPECT_THAT(Candor(here, {"report", "a.jfr", "--jvm", "Maven"}).err, HasSubstr("no JVM"));
}

}  // namespace
}  // namespace candor
