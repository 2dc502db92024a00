#include "src/processor/processor.h"

#include <gmock/gmock.h>
#include <ucontext.h>

#include <atomic>
#include <future>
#include <thread>

#include "src/base/clock.h"
#include "src/walker/native_copy.h"

namespace {

std::atomic<bool> is_disk_stuck{false};
std::atomic<int> disk_reads{0};

}  // namespace

// The linker puts this between the test and the files that it reads symbols from.
extern "C" ssize_t RealRead(int, void*, size_t, off_t) __asm__("__real_pread");
extern "C" ssize_t SlowRead(int, void*, size_t, off_t) __asm__("__wrap_pread");
ssize_t SlowRead(int file, void* into, size_t size, off_t at) {
  ++disk_reads;
  while (is_disk_stuck) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return RealRead(file, into, size, at);
}

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::Field;
using testing::HasSubstr;

constexpr Processor::ProfileId kStanding = 1;
constexpr Processor::Settings kWithPeriods{64 << 20, std::nullopt, Journal::kExact};

template <typename Condition>
bool Eventually(Condition holds) {
  for (const int64_t start_ns = NowNs(); NowNs() - start_ns < 10 * Journal::kSecond;) {
    if (holds()) return true;
    std::this_thread::sleep_for(1ms);
  }
  return false;
}

Ring::Bytes BytesOfText(std::string_view text) { return std::as_bytes(std::span(text)); }

int64_t TakenIn(const Profile& profile) {
  int64_t taken = 0;
  for (const EventLedger& entry : profile.ledger.events) taken += entry.Taken();
  return taken;
}

[[gnu::noinline]] bool WriteNativeSample(Ring& ring) {
  ucontext_t context{};
  getcontext(&context);
  const NativeCopy copy = ChooseNativeCopy(&context, {Outcome::kNoJavaFrames}, {}).value();
  const Ring::Bytes stack = copy.stack.first(256);
  const SampleHeader header{
      .time_ns = NowNs(), .weight = 1, .tid = 1, .outcome = Outcome::kNoJavaFrames};
  const SectionHeader section(Section::kNativeStack, sizeof(copy.header) + stack.size());
  return ring.Write({BytesOf(header), BytesOf(section), BytesOf(copy.header), stack});
}

class ProcessorRaces : public testing::Test {
 protected:
  ProcessorRaces() {
    functions_.GetVersionNumber = [](jvmtiEnv*, jint* version) {
      *version = JVMTI_VERSION_1_2;
      return JVMTI_ERROR_NONE;
    };
    thread_ = std::thread([this] { processor_.Run(nullptr); });
    processor_.Begin(kStanding, kWithPeriods, Everything());
  }
  ~ProcessorRaces() override {
    processor_.Quit();
    thread_.join();
  }

  static Intake::Rules Everything() {
    Intake::Rules rules;
    rules.intervals.fill(0);
    return rules;
  }
  Ring& RingOf(Event event) { return processor_.ChannelOf(event).ring; }
  Profile Snapshot(const Query& query = {}) {
    return processor_.Snapshot(kStanding, query, {}).profile;
  }

  // Of a new thread, with new labels, in a new method: each is announced just before.
  void WriteNovelty(Event event, uint32_t number) {
    const std::string name = std::to_string(number);
    const auto tid = static_cast<pid_t>(number);
    processor_.Post(ThreadNotice{ThreadNotice::Kind::kStarted, tid, NowNs(), name});
    processor_.Post(LabelsNotice{number, {{"number", name}}});
    const RawFrame frame{.method = number};
    EXPECT_TRUE(TheNameFeed().Send(frame.method, {BytesOfText("C"),
                                                  BytesOfText(name),
                                                  BytesOfText("()V"),
                                                  {},
                                                  NameFeed::LineFormat::kEntries}));
    const SampleHeader header{.time_ns = NowNs(),
                              .weight = 1,
                              .objects = 1,
                              .tid = tid,
                              .frame_count = 1,
                              .labels = number};
    EXPECT_TRUE(RingOf(event).Write({BytesOf(header), BytesOf(frame)}));
    processor_.Post(ThreadNotice{ThreadNotice::Kind::kEnded, tid, NowNs(), ""});
  }

  jvmtiInterface_1_ functions_{};
  jvmtiEnv jvmti_{&functions_};
  StubNames stubs_;
  Processor processor_{&jvmti_, stubs_, {[] {}, [] { return size_t{0}; }}};
  std::thread thread_;
};

TEST_F(ProcessorRaces, NoSampleIsLostOrMisnamedWhileRecordingsComeAndGo) {
  constexpr uint32_t kEach = 300;
  const std::array events{Event::kCpu, Event::kCpu, Event::kLock};
  int64_t in_periods = 0;
  const auto take_period = [&] {
    in_periods += TakenIn(Snapshot({.tap = kPeriodTap}));
    processor_.Consume(kStanding, kPeriodTap);
  };
  {
    const std::jthread saver([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) take_period();
    });
    const std::jthread guest([&](const std::stop_token& stop) {
      for (Processor::ProfileId id = kStanding + 1; !stop.stop_requested(); ++id) {
        processor_.Begin(id, kWithPeriods, Everything());
        processor_.Open(kStanding, id);
        processor_.End(id);
        processor_.Snapshot(id, {}, {});
        Snapshot({.tap = id});
        processor_.Close(kStanding, id);
        processor_.Drop(id);
      }
    });
    std::vector<std::jthread> producers;
    for (uint32_t producer = 0; producer < events.size(); ++producer) {
      producers.emplace_back([&, producer] {
        for (uint32_t i = 0; i < kEach; ++i) {
          WriteNovelty(events.at(producer), 2 + producer * kEach + i);
          EXPECT_TRUE(WriteNativeSample(RingOf(Event::kCpu)));
          processor_.ChannelOf(Event::kAlloc).losses.Add({.weight = 1, .tid = 1});
          std::this_thread::sleep_for(1ms);
        }
      });
    }
  }
  take_period();
  const Profile whole = Snapshot();
  EXPECT_EQ(TakenIn(whole), 3 * kEach * events.size());
  EXPECT_EQ(in_periods, TakenIn(whole));
  size_t novelties = 0;
  for (const Sample& sample : whole.samples) {
    if (sample.labels == 0) continue;
    ++novelties;
    const std::string& number = whole.labels[sample.labels].at("number");
    EXPECT_EQ(whole.threads[sample.thread].name, number);
    const Frame& root = whole.frames[whole.stacks.Frames(sample.stack).front()];
    EXPECT_EQ(whole.functions[root.function].name, "C." + number);
  }
  EXPECT_EQ(novelties, kEach * events.size());
}

TEST_F(ProcessorRaces, DrainingGoesOnWhileASnapshotWaitsForSymbols) {
  ASSERT_TRUE(WriteNativeSample(RingOf(Event::kCpu)));
  disk_reads = 0;
  is_disk_stuck = true;
  std::future<Profile> slow = std::async(std::launch::async, [&] { return Snapshot(); });
  EXPECT_TRUE(Eventually([] { return disk_reads > 0; }));

  const std::string subject(8 << 10, 'A');
  const SectionHeader section(Section::kSubject, subject.size());
  const SampleHeader header{.time_ns = NowNs(), .weight = 1, .tid = 1};
  const auto write = [&] {
    return RingOf(Event::kAlloc).Write({BytesOf(header), BytesOf(section), BytesOfText(subject)});
  };
  const size_t three_rings_full = 3 * Processor::Channel::kRingSize / subject.size();
  size_t written = 0;
  while (written < three_rings_full && Eventually(write)) ++written;
  EXPECT_EQ(written, three_rings_full);
  EXPECT_EQ(slow.wait_for(0s), std::future_status::timeout);
  is_disk_stuck = false;

  const auto has_the_name = Contains(Field(&Function::name, HasSubstr("WriteNativeSample")));
  EXPECT_THAT(slow.get().functions, has_the_name);
  disk_reads = 0;
  const Profile later = Snapshot();
  EXPECT_THAT(later.functions, has_the_name);
  EXPECT_EQ(disk_reads, 0) << "a name is read only once";
  EXPECT_EQ(TakenIn(later), written + 1);
}

}  // namespace
}  // namespace candor
