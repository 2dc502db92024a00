#include <sstream>
#include <thread>

#include "test/cli/candor_command.h"

namespace candor {
namespace {

using testing::HasSubstr;

Stacks Converted(const Folder& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "convert");
  const Candor convert(folder, arguments);
  EXPECT_EQ(convert.code, 0) << convert.err;
  return Stacks(convert.out);
}

// As the JDK's own tool counts them.
double EventsIn(const Java& java, const std::string& file, const std::string& type) {
  Process summary({JdkHome(kUsualJdk) + "/bin/jfr", "summary", file}, java.folder.Path());
  EXPECT_EQ(summary.Wait(), 0) << summary.Err();
  const std::string text = summary.Out();
  return std::stod(text.substr(text.find(type + " ") + type.size()));
}

TEST(Timeline, AStreamedFileGrowsAndEqualsTheCollapsedOutput) {
  Java java(kUsualJdk, {"Puppet"},
            {.agent = "file=app.jfr,interval=2ms,alloc,port=0",
             .flags = {"-XX:+UseSerialGC", "-Xlog:gc"}});
  java.Do("first 400");
  java.Do("sleep 5000");
  EXPECT_NEAR(Converted(java.folder, {"app.jfr"}).Under("Puppet.first"), 200, 50);
  for (const char* request : {"stop", "start"}) ASSERT_EQ(java.Ask(request), "");
  for (const char* order : {"allocate 200", "collect 3", "second 400"}) java.Do(order);
  ASSERT_EQ(java.Ask("stop"), "");

  for (const std::string event : {"cpu", "alloc"}) {
    EXPECT_EQ(Candor(java.folder, {"convert", "app.jfr", "-e", event, "--lines"}).out,
              java.Ask("dump lines,event=" + event));
  }
  // Each of the two runs rounds its total.
  EXPECT_NEAR(EventsIn(java, "app.jfr", "jdk.ExecutionSample"), Stacks(java.Ask("dump")).Total(),
              1);
  EXPECT_EQ(EventsIn(java, "app.jfr", "jdk.GCPhasePause"), CountOf(" Pause ", java.process.Out()));

  const Stacks early = Converted(java.folder, {"app.jfr", "--to", "4s"});
  const Stacks late = Converted(java.folder, {"app.jfr", "--from=4s"});
  EXPECT_EQ(early.Under("Puppet.second") + late.Under("Puppet.first"), 0);
  EXPECT_NEAR(early.Under("Puppet.first") + late.Under("Puppet.second"), 400, 70);
  EXPECT_GT(Converted(java.folder, {"app.jfr", "--from", "-200ms"}).Under("Puppet.second"), 0);
  EXPECT_EQ(Converted(java.folder, {"app.jfr", "--from", "2020-01-01T10:00:00.25Z"}).Total(),
            Converted(java.folder, {"app.jfr"}).Total());
  EXPECT_THAT(Candor(java.folder, {"report", "app.jfr", "--from", "1h"}).err,
              HasSubstr("outside the recording"));
  EXPECT_THAT(Candor(java.folder, {"report", "app.jfr", "--to", "noon"}).err,
              HasSubstr("give a time"));
}

TEST(Timeline, ToLeavesOutNothingOfAWaitThatBeganInAnEarlierPeriod) {
  Java java(kUsualJdk, {"Synchronizers", "held"}, {.agent = "event=lock,loop=1s,file=%n.pb.gz"});
  java.process.AwaitOutput("held");
  std::this_thread::sleep_for(std::chrono::milliseconds(1200));
  java.process.Type("");
  double longest_ns = 0;
  for (const std::string& name : java.Finish().folder.Names()) {
    if (!name.ends_with(".pb.gz")) continue;
    const double waited_ns = Converted(java.folder, {name}).Total();
    EXPECT_EQ(Converted(java.folder, {name, "--to", "1h"}).Total(), waited_ns);
    longest_ns = std::max(longest_ns, waited_ns);
  }
  EXPECT_GT(longest_ns, 1.2e9);
}

TEST(Timeline, DiffOfTwoLiveDumpsNamesWhatGrew) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "event=live,alloc=64k,port=0"});
  for (const std::string name : {"a.pb.gz", "b.pb.gz"}) {
    for (const char* order : {"hoard 40", "allocate 200", "collect 1"}) java.Do(order);
    ASSERT_EQ(java.Ask("dump file=" + name), "");
  }
  const Candor diff(java.folder, {"diff", "a.pb.gz", "b.pb.gz", "--fail-above", "50%"});
  EXPECT_EQ(diff.code, 1) << diff.out << diff.err;
  EXPECT_THAT(diff.out, HasSubstr("Puppet.hoard"));
  EXPECT_THAT(diff.out, testing::Not(HasSubstr("Puppet.allocate")));
}

class BesideJfr : public OnEachJdk {};
RUN_ON_JDKS_FROM(BesideJfr, 11);

TEST_P(BesideJfr, BothGiveTheSharesThatTheJvmMeasured) {
  const bool samples_cpu_time = GetParam() >= 25;
  // In turns: the JDK samples by the wall clock, so a change in the machine's load must hit both.
  std::vector<std::string> program = {"Puppet"};
  for (int turn = 0; turn < 30; ++turn) program.insert(program.end(), {"first 100", "second 50"});
  program.emplace_back("allocate 300");
  Java java(GetParam(), program,
            {.agent = "event=cpu+alloc+wall+lock,interval=2ms,total",
             .flags = {std::string("-XX:StartFlightRecording=filename=jdk.jfr,settings=profile") +
                       (samples_cpu_time
                            ? ",jdk.CPUTimeSample#enabled=true,jdk.CPUTimeSample#throttle=10ms"
                            : "")}});
  java.Finish();
  ExpectNearTruth(java.Profile(), java.Truth(), 0.04, 0.08);
  EXPECT_NEAR(java.Profile("app.alloc.collapsed").Under("Puppet.allocate") / (300 << 20), 1, 0.2);
  ExpectNearTruth(Converted(java.folder, {"jdk.jfr", "-e", "cpu", "--total"}), java.Truth(), 0.12,
                  samples_cpu_time ? 0.15 : 3);
  if (samples_cpu_time) {
    EXPECT_GT(EventsIn(java, "jdk.jfr", "jdk.CPUTimeSample"), 150);
  }
}

TEST(BesideJfrOnJdk25, ItsCpuTimeSamplerCanStartDuringOrAfterARecording) {
  if (Jdks(25).empty()) GTEST_SKIP();
  for (const bool is_during : {true, false}) {
    Java java(25, {"Puppet"}, {.agent = "interval=2ms,total,port=0"});
    java.Do("first 200");
    if (!is_during) {
      ASSERT_EQ(java.Ask("stop"), "");
    }
    Process jcmd(
        {JdkHome(25) + "/bin/jcmd", std::to_string(java.process.Pid()), "JFR.start",
         "filename=jdk.jfr", "jdk.CPUTimeSample#enabled=true", "jdk.CPUTimeSample#throttle=10ms"},
        java.folder.Path());
    ASSERT_EQ(jcmd.Wait(), 0) << jcmd.Out();
    ASSERT_EQ(java.Ask("start"), "");
    java.Do("second 600");
    java.Finish();
    ExpectNearTruth(java.Profile(), java.Truth(), 0.06, 0.1);
    EXPECT_NEAR(Converted(java.folder, {"jdk.jfr", "-e", "cpu", "--total"}).Under("Puppet.second"),
                6e8, 1.5e8);
  }
}

}  // namespace
}  // namespace candor
