#include <sys/syscall.h>

#include "test/cli/candor_command.h"
#include "test/trace/traced.h"

namespace candor {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Pair;

constexpr const char* kWays =
    "file=a.jfr,trace=Traced$Ways.*,trace=Traced$Made.<init>,trace=Traced$Nested.*,"
    "trace=java/util/BitSet.nextClearBit(I)";

void ExpectEnds(const Calls& calls, int thousands) {
  const auto times = [&](int count, int thrown) {
    return Pair(count * thousands, thrown * thousands);
  };
  EXPECT_THAT(Counted(calls, "Traced$Ways.returns"), times(1000, 0));
  EXPECT_THAT(Counted(calls, "Traced$Ways.throwsItself"), times(1000, 500));
  EXPECT_THAT(Counted(calls, "Traced$Ways.calleeThrows"), times(1000, 100));
  EXPECT_THAT(Counted(calls, "Traced$Ways.catches"), times(1000, 0));
  EXPECT_THAT(Counted(calls, "Traced$Ways.locked"), times(1000, 100));
  EXPECT_THAT(Counted(calls, "Traced$Ways.lambda$"), times(1000, 0));
  EXPECT_THAT(Counted(calls, "Traced$Made.<init>"), times(1000, 400));
  EXPECT_THAT(Counted(calls, "Traced$Nested.<init>"), times(3, 0));
  // The JDK calls it too.
  EXPECT_NEAR(Counted(calls, "java/util/BitSet.nextClearBit").first, 1000 * thousands, 100);
}

class Tracing : public OnEachJdk {};
RUN_ON_JDKS_FROM(Tracing, 8);

TEST_P(Tracing, CountsEveryCallHoweverItEnds) {
  Java java(GetParam(), {"Traced", "ends 30"}, {.agent = kWays, .flags = {"-Xcheck:jni"}});
  const Calls calls = CallsIn(java.Finish().folder / "a.jfr");
  ExpectEnds(calls, 30);
  EXPECT_THAT(java.process.Out(), testing::Not(HasSubstr("CandorTrace")));
  EXPECT_THAT(calls.untraced, testing::ElementsAre(Pair("Traced$Ways.absent()V", "is native")));
}

TEST_P(Tracing, BeginsInCompiledCodeAndLeavesTheProgramAsItWas) {
  Java java(GetParam(), {"Traced"}, {.agent = "start=0,port=0"});
  for (const char* order : {"where", "ends 20"}) java.Do(order);
  for (int round = 1; round <= 2; ++round) {
    ASSERT_EQ(java.Ask(std::string("start ") + kWays), "");
    java.Do("ends 2");
    ASSERT_EQ(java.Ask("stop"), "");
    java.Do("ends 1");
    ExpectEnds(CallsIn(java.folder / "a.jfr"), 2 * round);
  }
  ASSERT_EQ(java.Ask("start file=b.jfr"), "");
  for (const char* order : {"where", "overflow", "stranger"}) java.Do(order);
  const Calls calls = CallsIn(java.Finish().folder / "b.jfr");
  const auto [deep, thrown] = Counted(calls, "Traced$Ways.overflow");
  EXPECT_GT(deep, 1000);
  EXPECT_EQ(thrown, deep);
  EXPECT_EQ(Counted(calls, "Traced$Ways.returns").first % 1000, 1);
  const std::string out = java.process.Out();
  EXPECT_EQ(CountOf("overflowed in overflow", out), 3) << out;
  EXPECT_EQ(CountOf(out.substr(0, out.find('\n')), out), 2) << out;
}

TEST(Traces, GivePercentilesTotalAndSelfTimeAsTheProgramMeasuredThem) {
  Java java(
      kUsualJdk, {"Traced", "lengths"},
      {.agent = "event=trace,file=a.pb.gz,trace=Traced$Timed.varying:1s,trace=Traced$Timed.*er:"
                "1ms,trace=Traced$Timed.recurse"});
  const auto truth = java.Finish().Truth();
  const auto calls = CallsIn(java.folder / "a.pb.gz").by_method;
  const Histogram& lengths = calls.at("Traced$Timed.varying(J)V").lengths;
  for (const int part : {500, 900, 990, 999, 1000}) {
    const auto seen =
        static_cast<double>(part == 1000 ? lengths.Max() : lengths.Quantile(part / 1000.0));
    EXPECT_NEAR(seen / truth.at("p" + std::to_string(part)), 1, 0.02) << part;
  }
  const MethodCalls& outer = calls.at("Traced$Timed.outer()V");
  const MethodCalls& inner = calls.at("Traced$Timed.inner()V");
  const MethodCalls& recurse = calls.at("Traced$Timed.recurse(I)V");
  EXPECT_NEAR(outer.total_ns / truth.at("outer"), 1, 0.05);
  EXPECT_EQ(outer.self_ns, outer.total_ns - inner.total_ns);
  EXPECT_EQ(recurse.count, 200);
  EXPECT_NEAR(recurse.total_ns / truth.at("recurse"), 1, 0.05);
  EXPECT_EQ(recurse.self_ns, recurse.total_ns);

  const Stacks slow(Candor(java.folder, {"convert", "a.pb.gz", "--collapsed"}).out);
  EXPECT_EQ(slow.Under("Traced$Timed.outer"), outer.total_ns);
  EXPECT_EQ(slow.Under("Traced$Timed.outer;Traced$Timed.inner"), inner.total_ns);
  EXPECT_EQ(slow.Holding("CandorTrace"), 0);
}

class TracingVirtualThreads : public OnEachJdk {};
RUN_ON_JDKS_FROM(TracingVirtualThreads, 21);

TEST_P(TracingVirtualThreads, FollowsEachFromCarrierToCarrier) {
  Java java(GetParam(), {"Traced", "virtual 2000"},
            {.agent = "file=a.jfr,trace=Traced$Timed.*:10s"});
  const double true_ns = java.Finish().Truth().at("nap");
  const auto calls = CallsIn(java.folder / "a.jfr").by_method;
  const MethodCalls& nap = calls.at("Traced$Timed.nap()V");
  EXPECT_EQ(nap.count, 2000);
  EXPECT_NEAR(nap.total_ns / true_ns, 1, 0.02);
  EXPECT_EQ(nap.self_ns, nap.total_ns - calls.at("Traced$Timed.doze()V").total_ns);
}

TEST(Traces, AddUpOverPeriodsAndDiffBesideAnotherRecording) {
  Java java(kUsualJdk, {"Traced"}, {.agent = std::string(kWays) + ",port=0"});
  java.Do("ends 1");
  const std::string pid = std::to_string(java.process.Pid());
  EXPECT_THAT(Candor(java.folder, {"record", pid, "-d", "0.1", "--trace", "Traced.main"}).err,
              HasSubstr("another recording traces other methods"));
  ASSERT_EQ(java.Ask("dump file=b.jfr"), "");
  java.Do("ends 2");
  java.Finish();
  ExpectEnds(CallsIn(java.folder / "a.jfr"), 3);
  EXPECT_THAT(Candor(java.folder, {"report", "a.jfr", "-e", "trace"}).out,
              testing::ContainsRegex("3,000 +1,500 .* Traced.Ways.throwsItself\n"));
  EXPECT_THAT(Candor(java.folder, {"diff", "b.jfr", "a.jfr", "-e", "trace"}).out,
              testing::ContainsRegex("before +1,000 +500 .*throwsItself\n +after +3,000 +1,500 "));
}

TEST(Traces, LoseNoCallOfThreadsThatRunWhileTheCountsAreTaken) {
  for (const std::vector<int>& denied : {std::vector<int>{}, {SYS_membarrier}}) {
    Java java(kUsualJdk, {"Traced", "race 10"},
              {.agent = "event=trace,file=a.pb.gz,port=0,trace=Traced$Ways.returns:1s",
               .confinement = {.denied_system_calls = denied}});
    for (int dumps = 0; dumps < 5000 && java.process.Out().empty(); ++dumps) java.Ask("stats");
    EXPECT_THAT(Counted(CallsIn(java.Finish().folder / "a.pb.gz"), "Traced$Ways.returns"),
                Pair(10'000'000, 0));
  }
}

TEST(Traces, WorkBesideAnAgentThatRedefinesAndBesideJfr) {
  Java java(kUsualJdk, {"Redefined"},
            {.agent = "event=trace,file=a.jfr,trace=Redefined*",
             .flags = {"-javaagent:" + Runfile("test/programs/programs.jar"),
                       "-XX:StartFlightRecording"}});
  EXPECT_GT(CallsIn(java.Finish().folder / "a.jfr").by_method.size(), 1);
}

// On JDK 8 to 17, any agent's retransformation undoes a redefinition.
class TracingBesideRival : public OnEachJdk {};
RUN_ON_JDKS_FROM(TracingBesideRival, 21);

TEST_P(TracingBesideRival, NeitherUndoesNorSpoilsItsRedefinitions) {
  Java java(GetParam(), {"Rival"},
            {.agent = "start=0,port=0",
             .flags = {"-javaagent:" + Runfile("test/programs/programs.jar")}});
  for (int round = 0; round < 100; ++round) {
    ASSERT_EQ(java.Ask("start event=trace,trace=Rival$Victim.*,oneoff,file=a.txt"), "")
        << java.process.Err();
    ASSERT_EQ(java.Ask("stop"), "") << java.process.Err();
  }
  java.Finish();
}

TEST(CpuTimes, GivesHprofsTableOfEveryMethodOutsideTheJdk) {
  Java java(kUsualJdk, {"Traced", "ends 5", "lengths"}, {.agent = "cpu=times,file=a.txt"});
  const std::string text = ReadFile(java.Finish().folder / "a.txt");
  EXPECT_THAT(text, testing::ContainsRegex("rank +self +accum +count .*\n +1 +[89][0-9.%]+ "
                                           "+[89][0-9.%]+ +1,240 .*Traced.Timed.pause\n"));
  EXPECT_THAT(text, HasSubstr("a call, which is taken out"));
  EXPECT_EQ(java.Ledger().Number("/events/cpu/taken"), 0);
  EXPECT_THAT(ReadFile(java.folder / "ledger.json"),
              testing::Not(HasSubstr("\"method\": \"java/")));
}

TEST(TracePatterns, ThatMatchNothingAreGivenTheNearestName) {
  Java java(kUsualJdk, {"Traced", "ends 1"},
            {.agent = "trace=Traced$Ways.retrns,trace=util.BitSet,trace=Traced$Ways.catches(J),"
                      "trace=java.lang.Math.sqrt"});
  const std::vector<std::string> warnings = java.Finish().Ledger().Warnings();
  for (const std::string nearest :
       {"Traced$Ways.returns", "java.util.BitSet.*", "Traced$Ways.catches(I)V"})
    EXPECT_THAT(warnings, Contains(testing::EndsWith("the nearest is '" + nearest + "'")));
  EXPECT_THAT(java.process.Err(), HasSubstr("the nearest is 'Traced$Ways.returns'"));
  EXPECT_THAT(ReadFile(java.folder / "ledger.json"),
              HasSubstr("sqrt(D)D\": \"may be replaced by the JIT"));
}

TEST(TracePatterns, ThatMatchTooMuchAreRefused) {
  Java java(kUsualJdk, {"Traced"}, {.agent = "start=0,port=0"});
  EXPECT_THAT(java.Ask("start event=trace,trace=java.*"), HasSubstr("over 2,000 methods match"));
  EXPECT_THAT(java.Ask("start event=trace"), HasSubstr("error: "));
}

}  // namespace
}  // namespace candor
