#include <gmock/gmock.h>
#include <malloc.h>

#include <cstring>
#include <random>

#include "src/processor/aggregator.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;

constexpr int64_t kSecond = Journal::kSecond;
constexpr int64_t kBegin = 1000 * kSecond + 123;

size_t HeapInUse() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

// A stack is a list of line numbers in one method, outermost first.
class Taps : public testing::Test {
 protected:
  Taps() {
    methods_.Add({{reinterpret_cast<jmethodID>(800)}});
    methods_.SetDescriber(Describe);
  }

  void Add(int64_t time_ns, const std::vector<int>& lines, pid_t tid = 1,
           ThreadState state = ThreadState::kRunning) {
    const SampleHeader header{.time_ns = time_ns,
                              .weight = 10,
                              .tid = tid,
                              .frame_count = static_cast<uint16_t>(lines.size()),
                              .state = state};
    std::vector<std::byte> record(sizeof(header) + lines.size() * sizeof(RawFrame));
    std::memcpy(record.data(), &header, sizeof(header));
    std::transform(lines.rbegin(), lines.rend(),
                   reinterpret_cast<RawFrame*>(&record[0] + sizeof(header)),
                   [](int line) { return RawFrame{.bci = line, .method = 800}; });
    aggregator_.Add(state == ThreadState::kRunning ? Event::kCpu : Event::kWall,
                    SampleView(record));
  }

  void AddWait(int64_t end_ns, int64_t waited_ns) {
    const SampleHeader header{.time_ns = end_ns, .weight = waited_ns, .objects = 1, .tid = 1};
    aggregator_.Add(Event::kLock, SampleView(BytesOf(header)));
  }

  static std::optional<MethodNames> Describe(jmethodID) {
    MethodNames names{"M.m", "()V", {}};
    for (uint16_t line = 1; line < 100; ++line) names.lines.push_back({line, line});
    return names;
  }
  void Advance(int64_t time_ns) { aggregator_.Advance(time_ns); }

  // Every export must be one that the readers accept.
  Profile Export(const Query& query = {}) {
    Profile profile = aggregator_.Export(query).profile;
    const Timeline& times = profile.timeline;
    std::vector<int64_t> weights(profile.samples.size());
    for (const Moment& moment : times.moments) weights.at(moment.sample) += moment.weight;
    for (size_t i = 0; i < weights.size() && times.IsKnown(); ++i)
      EXPECT_EQ(weights[i], profile.samples[i].weight);
    EXPECT_TRUE(std::ranges::is_sorted(times.moments, {}, &Moment::time_ns));
    return profile;
  }

  // The weight of the stacks that begin so.
  static int64_t Under(const Profile& profile, const std::vector<int>& lines) {
    int64_t weight = 0;
    for (const Sample& sample : profile.samples) {
      std::vector<int> own;
      for (const FrameId frame : profile.stacks.Frames(sample.stack))
        own.push_back(profile.frames[frame].line);
      own.resize(std::min(own.size(), lines.size()));
      if (own == lines) weight += sample.weight;
    }
    return weight;
  }

  MethodDirectory methods_;
  ThreadTable threads_;
  StubNames stubs_;
  NativeUnwinder native_;
  std::vector<Labels> labels_{Labels()};
  Aggregator aggregator_{{methods_, stubs_, native_}, threads_, labels_, kBegin};
};

TEST_F(Taps, EndlessStacksAndThreadsFoldWithinTheLimitAndEveryTotalStaysExact) {
  constexpr size_t kLimit = 512 << 10;
  constexpr int kRounds = 30'000;
  const size_t heap_before = HeapInUse();
  aggregator_.SetMemoryLimit(kLimit);
  aggregator_.SetWindow(10 * kSecond);
  aggregator_.Open(kPeriodTap, Journal::kExact, kBegin);
  Add(kBegin, {4, 5}, 1, ThreadState::kWaiting);
  std::mt19937 dice(1);
  int64_t in_periods = 0;
  for (int round = 1; round <= kRounds; ++round) {
    const int64_t now_ns = kBegin + round * int64_t{2'000'000};
    std::vector<int> rare = {1, 2};
    while (rare.size() < 12) rare.push_back(1 + static_cast<int>(dice() % 50));
    threads_.Note({ThreadNotice::Kind::kStarted, 1 + round, now_ns, "brief"});
    Add(now_ns, rare, 1 + round);
    Add(now_ns, {1, 3, 7});
    threads_.Note({ThreadNotice::Kind::kEnded, 1 + round, now_ns, ""});
    threads_.ForgetEndedBy(now_ns);
    Advance(now_ns);
    if (round % 100 == 0) {
      ASSERT_LT(HeapInUse() - heap_before, 2 * kLimit);
    }
    if (round % 10'000 != 0) continue;
    in_periods += Under(Export({.tap = kPeriodTap}), {1});
    aggregator_.Consume(kPeriodTap);
  }
  Add(kBegin + 60 * kSecond, {}, 1, ThreadState::kAsBefore);

  const Profile whole = Export();
  EXPECT_EQ(in_periods, 20 * kRounds);
  EXPECT_EQ(Under(whole, {1, 2}), 10 * kRounds);
  EXPECT_EQ(Under(whole, {1, 3, 7}), 10 * kRounds);
  EXPECT_EQ(Under(whole, {4, 5, 0}), 20) << "a thread that has waited all along";
  const EventLedger& cpu = whole.ledger.events.front();
  EXPECT_EQ(cpu.Taken(), 2 * kRounds);
  EXPECT_GT(cpu.incomplete.at("folded"), kRounds * 0.9);
  EXPECT_GE(cpu.whole, kRounds);
  EXPECT_THAT(Sentences(whole.ledger.warnings), Contains(HasSubstr("under [folded]")));
  EXPECT_THAT(Sentences(whole.ledger.warnings), Contains(HasSubstr("'other threads'")));
}

TEST_F(Taps, TheWindowGivesWholeSecondsAndRefusesToGoFurtherBack) {
  aggregator_.SetWindow(60 * kSecond);
  for (int tenth = 0; tenth < 1000; ++tenth) {
    Add(kBegin + tenth * kSecond / 10, {tenth / 100 + 1});
    Advance(kBegin + tenth * kSecond / 10);
  }
  const Profile last = Export({.last = 15s});
  EXPECT_EQ(last.timeline.start_ns, 1084 * kSecond);
  EXPECT_EQ(Under(last, {10}), 1000);
  EXPECT_EQ(Under(last, {9}), 600);
  EXPECT_EQ(Under(last, {}), 1600);
  EXPECT_EQ(Under(Export({.last = 60s}), {}), 6100);
  EXPECT_EQ(Under(Export(), {}), 10'000);
  EXPECT_THROW(Export({.last = 61s}), std::runtime_error);
}

TEST_F(Taps, TheWindowAndARequestHaveOnlyTheirPartOfAWaitOrAPause) {
  constexpr TapId kRequest = 7;
  aggregator_.SetWindow(60 * kSecond);
  aggregator_.Open(kRequest, Journal::kTimeless, 1008 * kSecond);
  aggregator_.Add(Span{1006 * kSecond, 2 * kSecond});
  AddWait(1010 * kSecond + 500, 9 * kSecond);
  const Profile last = Export({.last = 3s});
  EXPECT_EQ(Under(last, {}), 3 * kSecond + 500);
  EXPECT_THAT(last.timeline.spans, testing::ElementsAre(Span{1007 * kSecond, kSecond}));
  EXPECT_EQ(Under(Export({.tap = kRequest}), {}), 2 * kSecond + 500);
  EXPECT_EQ(Under(Export(), {}), 9 * kSecond);
  AddWait(kBegin + 11 * kSecond, 50 * kSecond);
  EXPECT_EQ(Under(Export(), {}), 20 * kSecond) << "another recording saw that wait begin";
}

TEST_F(Taps, OldTimesAreCoarsenedBeforeAnyStackIsFolded) {
  aggregator_.SetMemoryLimit(256 << 10);
  for (int ms = 0; ms < 100'000; ++ms)
    Add(kBegin + ms * int64_t{1'000'000}, {ms / 50'000 + 1, ms % 7 + 1});
  const Profile profile = Export();
  EXPECT_EQ(profile.ledger.events.front().whole, 100'000);
  ASSERT_GT(profile.timeline.step_ns, 0);
  EXPECT_LE(profile.timeline.step_ns, 2 * kSecond);
  for (const Moment& moment : profile.timeline.moments) {
    const StackId outer = profile.stacks.Caller(profile.samples[moment.sample].stack);
    const int64_t begins_ns =
        kBegin + (profile.frames[profile.stacks.Leaf(outer)].line - 1) * 50 * kSecond;
    ASSERT_GT(moment.time_ns + profile.timeline.step_ns, begins_ns);
    ASSERT_LT(moment.time_ns, begins_ns + 50 * kSecond);
  }
  EXPECT_EQ(Under(Export({.last = 100ms}), {}), 1010);
}

TEST_F(Taps, APeriodThatIsNotConsumedIsPartOfTheNext) {
  aggregator_.Open(kPeriodTap, Journal::kExact, kBegin);
  Add(kBegin + 1, {1});
  aggregator_.Add(Span{kBegin + 2, 5});
  EXPECT_EQ(Under(Export({.tap = kPeriodTap}), {}), 10);
  Add(kBegin + 10, {2});
  const Profile both = Export({.tap = kPeriodTap});
  EXPECT_EQ(Under(both, {}), 20);
  EXPECT_EQ(both.timeline.spans.size(), 1);
  Add(kBegin + 9, {3});
  aggregator_.Consume(kPeriodTap);
  const Profile late = Export({.tap = kPeriodTap});
  EXPECT_EQ(Under(late, {}), Under(late, {3}));
  EXPECT_EQ(late.timeline.moments.at(0).time_ns, both.timeline.end_ns);
  EXPECT_TRUE(late.timeline.spans.empty());
}

}  // namespace
}  // namespace candor
