#include <nlohmann/json.hpp>

#include "test/cli/candor_command.h"
#include "test/trace/traced.h"

namespace candor {
namespace {

TEST(SlowCalls, ReplaceTheirOwnFilesForAClient) {
  Java java(kUsualJdk, {"Traced"}, {.agent = "event=trace,trace=Traced$Ways.*,file=a.jfr,port=0"});
  java.Do("ends 1");
  for (const char* file : {"b.txt", "b.txt", "b.trace.json", "b.trace.json"})
    EXPECT_EQ(java.Ask(std::string("dump file=") + file), "");
  java.Finish();
}

using testing::HasSubstr;

double ShareOfSocket(const std::string& collapsed) {
  const Stacks stacks(collapsed);
  return stacks.Holding("serve;java/net/Socket$SocketInputStream.read") /
         stacks.Under("Traced$Timed.serve");
}

TEST(SlowCalls, ShowTheWaitThatTheWholeProfileHides) {
  Java java(
      kUsualJdk, {"Traced"},
      {.agent = "event=wall+cpu,wall=5ms,trace=Traced$Timed.serve:20ms,window=1m,file=a.jfr"});
  java.Do("serve 1400");
  const Folder& here = java.folder;
  const std::string pid = std::to_string(java.process.Pid());
  EXPECT_GT(ShareOfSocket(Candor(here, {"dump", pid, "--last=50s", "--slower-than=50ms"}).out),
            0.85);
  java.Finish();
  EXPECT_LT(ShareOfSocket(Candor(here, {"convert", "a.jfr", "--collapsed"}).out), 0.3);
  ASSERT_EQ(Candor(here, {"convert", "a.jfr", "-o", "a.pb.gz"}).code, 0);
  for (const char* const file : {"a.jfr", "a.pb.gz"}) {
    const Candor slow(here, {"convert", file, "--collapsed", "--total", "--slower-than", "50ms"});
    EXPECT_GT(ShareOfSocket(slow.out), 0.85) << slow.err;
    const Stacks stacks(slow.out);
    EXPECT_EQ(stacks.Total(), stacks.Under("Traced$Timed.serve"));
    EXPECT_NEAR(stacks.Total(), 7 * 82e6, 100e6);
  }
  EXPECT_THAT(Candor(here, {"report", "a.jfr", "-e", "wall", "--slower-than", "5ms"}).out,
              HasSubstr("calls under 20 ms were not all kept"));
  EXPECT_THAT(Candor(here, {"report", "a.jfr", "--slower-than", "soon"}).err,
              HasSubstr("--slower-than 'soon'"));
}

TEST(SlowCalls, KeepTheirBeginningAcrossPeriodsAndFollowAFilter) {
  std::vector<std::string> program(20, "nap");
  program.insert(program.begin(), "Traced");
  program.emplace_back("outer");
  Java java(
      kUsualJdk, program,
      {.agent =
           "event=wall,wall=2ms,file=a.jfr,trace=Traced$Timed.nap,trace=Traced$Timed.outer:1ms"});
  const Stacks slow(
      Candor(java.Finish().folder, {"convert", "a.jfr", "--collapsed", "--slower-than=70ms"}).out);
  const Stacks all(Candor(java.folder, {"convert", "a.jfr", "--collapsed"}).out);
  EXPECT_NEAR(slow.Under("Traced$Timed.nap"), all.Under("Traced$Timed.nap"), 20);
  EXPECT_GT(slow.Under("Traced$Timed.nap") / slow.Total(), 0.98);
  const std::vector<Span> spans =
      ReadProfile(java.folder / "a.jfr").timeline.SpansOf(SpanKind::kCall);
  ASSERT_EQ(spans.size(), 21);
  for (size_t i = 1; i < spans.size(); ++i)
    EXPECT_GE(spans[i].time_ns - spans[i - 1].time_ns - spans[i - 1].duration_ns, 79'000'000) << i;

  ASSERT_EQ(Candor(java.folder, {"convert", "a.jfr", "--exclude=nap", "-o", "a.trace.json"}).code,
            0);
  EXPECT_EQ(CountOf("Traced$Timed.", ReadFile(java.folder / "a.trace.json")), 1);
}

TEST(SlowCalls, AreAllOnTheTimelineAtAThresholdOfZero) {
  Java java(
      kUsualJdk, {"Traced", "outer", "ends 1"},
      {.agent = "file=a.trace.json,trace=Traced$Timed.*er:0,trace=Traced$Ways.throwsItself:0"});
  std::map<std::string, std::vector<nlohmann::json>> by_name;
  const auto file = nlohmann::json::parse(ReadFile(java.Finish().folder / "a.trace.json"));
  for (const auto& event : file["traceEvents"]) by_name[event["name"]].push_back(event);
  const auto& throwing = by_name["Traced$Ways.throwsItself"];
  ASSERT_EQ(throwing.size(), 1000);
  for (size_t i = 0; i < throwing.size(); ++i) ASSERT_EQ(throwing[i]["args"]["threw"], i % 2 == 0);
  const auto& outer = by_name["Traced$Timed.outer"].at(0);
  const auto& inner = by_name["Traced$Timed.inner"].at(0);
  EXPECT_EQ(outer["tid"], inner["tid"]);
  EXPECT_GE(inner["ts"].get<double>(), outer["ts"].get<double>() + 2000);
  EXPECT_GE(inner["dur"], 6000);
  EXPECT_GE(outer["dur"], 8000);
  EXPECT_GT(inner["args"]["cpu_us"], 0);
  EXPECT_GT(outer["args"]["cpu_us"], inner["args"]["cpu_us"]);
  EXPECT_EQ(by_name["thread_name"].at(0)["args"]["name"], "main");
}

TEST(SlowCalls, AreThinnedWithWeightsWhenTheyComeFast) {
  Java java(kUsualJdk, {"Traced", "ends 200"},
            {.agent = "event=trace,file=a.pb.gz,trace=Traced$Ways.throwsItself:1us"});
  const LedgerFile ledger = java.Finish().Ledger();
  const MethodCalls calls = CallsIn(java.folder / "a.pb.gz").by_method.begin()->second;
  double slow_ns = 0;
  for (const auto& [least, count] : calls.lengths.Buckets())
    slow_ns += least >= 1000 ? least * count : 0;
  EXPECT_LT(ledger.Number("/events/trace/taken"), 20'000);
  EXPECT_NEAR(ledger.Number("/events/trace/sampled_total") / slow_ns, 1, 0.05);
}

}  // namespace
}  // namespace candor
