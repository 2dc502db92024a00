#include <filesystem>
#include <numeric>

#include "src/agent/combined_options.h"
#include "src/output/pieces.h"
#include "src/processor/intake.h"
#include "test/unit/session_fixture.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

struct Listener {
  std::vector<Piece::Kind> Kinds() const {
    std::vector<Piece::Kind> kinds;
    std::string_view rest = std::string_view(text).substr(text.find('\n') + 1);
    while (const std::optional<Piece> piece = TakePiece(rest)) kinds.push_back(piece->kind);
    return kinds;
  }

  std::string text;
  bool is_behind = false;
  bool wants_to_stop = false;
  bool has_left = false;
};

class FakeSubscriber : public Subscriber {
 public:
  explicit FakeSubscriber(Listener& listener) : listener_(listener) {}

  void Send(std::string_view text) override { listener_.text += text; }
  bool IsBehind() const override { return listener_.is_behind; }
  bool WantsToStop() const override { return listener_.wants_to_stop; }
  bool HasLeft() const override { return listener_.has_left; }

 private:
  Listener& listener_;
};

class SideBySide : public SessionTest {
 protected:
  void Subscribe(Listener& listener, const std::string& options = "") {
    session_->Subscribe(ParseCommand("record " + options, ""),
                        std::make_unique<FakeSubscriber>(listener));
  }

  // As `candor record` does it.
  void RecordBriefly() {
    Listener listener;
    Subscribe(listener, "event=wall,duration=30s");
    recorder_.Sample();
    listener.wants_to_stop = true;
    Pass(1ms);
    EXPECT_THAT(listener.Kinds(), testing::Contains(Piece::Kind::kLast));
  }
};

TEST_F(SideBySide, OtherRecordingsChangeNothingOfTheLaunchedOne) {
  Launch("a.collapsed");
  Do({"start", "stop"});
  RecordBriefly();
  Do({"start oneoff", "stop", "start", "stop"});
  EXPECT_EQ(ReadFile(folder_ / "a.collapsed"), "[cpu] 2\n");
}

TEST_F(SideBySide, WhoeverStopsTheLaunchedRecordingGetsThatOne) {
  Launch("a.collapsed");
  Listener earlier;
  Listener later;
  Do({"start"});
  Subscribe(earlier, "event=wall");
  Do({"stop", "stop"});
  EXPECT_THAT(Ask("status"), StartsWith("stopped"));
  Subscribe(later, "event=wall");
  Do({"stop"});
  EXPECT_EQ(Ask("dump"), "[cpu] 1\n");
  EXPECT_EQ(recorder_.Running(), 2);
}

TEST_F(SideBySide, TheLaunchsDurationWaitsForTheLaunchedRecording) {
  Launch("a.collapsed,start=0,duration=3s");
  RecordBriefly();
  session_->BeginWatch(Event::kCpu);
  Do({"start oneoff", "stop", "start"});
  Pass(4s);
  EXPECT_THAT(Ask("status"), StartsWith("stopped"));
}

TEST_F(SideBySide, AnUnwrittenProfileStaysUntilItIsWrittenOrFetched) {
  Launch("a.collapsed,alloc,duration=1s");
  Do({"start"});
  std::filesystem::remove(folder_.Path());
  Pass(2s);
  RecordBriefly();
  for (const char* request : {"start oneoff", "start file=/dev/null"})
    EXPECT_THAT(Ask(request), HasSubstr("still unwritten")) << request;
  EXPECT_EQ(Ask("dump"), "[cpu] 1\n");
  EXPECT_THAT(Ask("start oneoff"), HasSubstr("still unwritten"));
  EXPECT_EQ(Ask("dump alloc"), "[alloc] 1\n");
  Do({"start oneoff"});
  std::filesystem::create_directory(folder_.Path());
  session_->StopForExit();
  EXPECT_EQ(ReadFile(folder_ / "a.collapsed"), "[cpu] 1\n");
}

TEST_F(SideBySide, ASubscriberGetsAPartEachSecondThatItKeepsUp) {
  using enum Piece::Kind;
  Launch("a.collapsed");
  Listener listener;
  Subscribe(listener);
  EXPECT_EQ(Ask("status"), "started,-\n");
  Pass(1s);
  listener.is_behind = true;
  Pass(1s);
  EXPECT_THAT(listener.Kinds(), ElementsAre(kPart));
  listener.is_behind = false;
  for (int second = 0; second < 60; ++second) Pass(1s);
  session_->StopForExit();
  const std::vector<Piece::Kind> kinds = listener.Kinds();
  EXPECT_THAT(std::vector(kinds.begin() + 59, kinds.end()),
              ElementsAre(kPart, kWhole, kPart, kLast));
  EXPECT_THAT(folder_.Names(), IsEmpty());
}

TEST_F(SideBySide, ARecordingEndsWhenItsSubscriberLeaves) {
  Launch("a.collapsed");
  std::array<Listener, Session::kMostSubscribers> listeners;
  for (Listener& listener : listeners) Subscribe(listener);
  Do({"start"});
  EXPECT_THROW(Subscribe(listeners[0]), std::runtime_error);
  for (Listener& listener : listeners) listener.has_left = true;
  Pass(1ms);
  EXPECT_EQ(recorder_.Running(), 1);
  EXPECT_THROW(Subscribe(listeners[0], "file=b"), std::invalid_argument);
}

TEST_F(SideBySide, AWatchRecordsItsEventUnlessTheRecordingHasBeenStopped) {
  Launch("a");
  auto first = session_->BeginWatch(Event::kCpu);
  recorder_.Sample();
  auto second = session_->BeginWatch(Event::kCpu);
  recorder_.Sample();
  EXPECT_THAT(Ask("status"), StartsWith("stopped"));
  EXPECT_EQ(first->Snapshot({}).samples.at(0).count, 2);
  first.reset();
  EXPECT_EQ(recorder_.Running(), 1);
  EXPECT_EQ(second->Snapshot({}).samples.at(0).count, 1);
  Do({"start"});
  EXPECT_TRUE(second->Watched().IsRunning());
  second = session_->BeginWatch(Event::kWall);
  EXPECT_THAT(second->Watched().Events(), ElementsAre(Event::kWall));
  Do({"stop"});
  EXPECT_EQ(recorder_.Running(), 0);
  second.reset();
  EXPECT_THROW(session_->BeginWatch(Event::kCpu), std::runtime_error);
  EXPECT_EQ(recorder_.OpenTaps(), 0);
  EXPECT_THAT(folder_.Names(), ElementsAre("a"));
}

TEST(CombinedOptions, GiveEachRecordingAtLeastWhatItAskedFor) {
  const Options old =
      ParseOptions("interval=20ms,alloc=1m,engine=timer,onlythreads=a", Scope::kStart);
  const Options young =
      ParseOptions("interval=2ms,live,engine=perf,depth=9,onlythreads=b", Scope::kStart);
  const Options lock = ParseOptions("event=lock", Scope::kStart);
  const SamplingOptions all = CombinedOptions({&old, &young});
  EXPECT_THAT(all.events, ElementsAre(Event::kCpu, Event::kAlloc, Event::kLive));
  EXPECT_EQ(all.MeanInterval(), 2ms);
  EXPECT_EQ(all.IntervalOf(Event::kAlloc), 512 << 10);
  EXPECT_EQ(all.depth, 2048);
  EXPECT_THAT(all.only_threads, ElementsAre("a", "b"));
  EXPECT_THAT(OverruledChoices(old, all), IsEmpty());
  EXPECT_THAT(Sentences(OverruledChoices(young, all)), ElementsAre(HasSubstr("'engine'")));
  EXPECT_EQ(CombinedOptions({&old, &lock}).MeanInterval(), 20ms);
  EXPECT_THAT(CombinedOptions({&old, &lock}).only_threads, IsEmpty());
}

TEST(Intake, ThinsToItsIntervalAndKeepsEachThreadsTotalAndPhases) {
  Intake::Rules rules;
  rules.intervals[0] = 1000;
  Intake intake(rules, 1);
  EXPECT_FALSE(intake.Takes(Event::kWall));
  std::array<std::array<int64_t, 10>, 2> weights{};  // by thread and by phase of the interval
  int kept = 0;
  for (int sample = 0; sample < 200'000; ++sample) {
    const std::optional<int64_t> weight = intake.Thin(Event::kCpu, sample % 2, 100);
    kept += weight ? 1 : 0;
    weights.at(sample % 2).at(sample / 2 % 10) += weight.value_or(0);
  }
  EXPECT_NEAR(kept, 20'000, 100);
  for (const auto& phases : weights) {
    EXPECT_NEAR(std::accumulate(phases.begin(), phases.end(), 0.0), 10'000'000, 1250);
    EXPECT_THAT(phases,
                testing::Each(testing::AllOf(testing::Gt(850'000), testing::Lt(1'150'000))));
  }
  EXPECT_EQ(intake.Thin(Event::kCpu, 1, 5000), 5000);
}

}  // namespace
}  // namespace candor
