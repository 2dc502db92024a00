#include "src/processor/aggregator.h"

#include <gmock/gmock.h>

#include <cstring>

#include "src/formats/collapsed.h"
#include "src/profile/doubts.h"

namespace candor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using Kind = ThreadNotice::Kind;

jmethodID Id(uintptr_t number) { return reinterpret_cast<jmethodID>(number); }

class Aggregation : public testing::Test {
 protected:
  Aggregation() {
    methods_.Add({{Id(800), Id(808), Id(1600)}});
    methods_.SetDescriber([&](jmethodID method) {
      const auto number = reinterpret_cast<uintptr_t>(method);
      described_.push_back(number);
      return MethodNames{"M." + std::to_string(number), "()V", {{5, 21}, {0, 20}}};
    });
    threads_.Note({Kind::kStarted, 1, 0, "main"});
  }

  void Add(SampleHeader header, const std::vector<RawFrame>& frames) {
    header.frame_count = frames.size();
    std::vector<std::byte> record(sizeof(header) + frames.size() * sizeof(RawFrame));
    std::memcpy(record.data(), &header, sizeof(header));
    std::copy(frames.begin(), frames.end(),
              reinterpret_cast<RawFrame*>(record.data() + sizeof(header)));
    aggregator_->Add(Event::kCpu, SampleView(record));
  }

  Profile Export() { return aggregator_->Export({}).profile; }

  std::string Text() {
    std::string text;
    WriteCollapsed(Export(), Event::kCpu, {.threads = true, .lines = true, .total = true},
                   [&](std::string_view part) { text += part; });
    return text;
  }

  MethodDirectory methods_;
  ThreadTable threads_;
  StubNames stubs_;
  NativeUnwinder native_;
  const Symbols symbols_{methods_, stubs_, native_};
  std::vector<Labels> labels_{Labels()};
  std::optional<Aggregator> aggregator_{std::in_place, symbols_, threads_, labels_, 0};
  std::vector<uintptr_t> described_;
};

TEST_F(Aggregation, KeepsEverySampleUnderItsThreadAndReason) {
  Add({.weight = 1, .tid = 1}, {{.bci = 7, .method = 808}, {.bci = 4, .method = 800}});
  Add({.weight = 2, .tid = 1, .outcome = Outcome::kTruncated}, {{.bci = -3, .method = 1600}});
  Add({.weight = 4, .tid = 1, .outcome = Outcome::kUnknownJava}, {});
  Losses losses;
  losses.Add({.weight = 8, .tid = 1});
  losses.Add({.weight = 16, .tid = 1});
  losses.Collect([&](const Loss& loss) { aggregator_->AddLoss(Event::kCpu, loss, 0); });

  EXPECT_EQ(Text(),
            "[main tid=1];M.800:20;M.808:21 1\n[main tid=1];[dropped] 24\n"
            "[main tid=1];[truncated];M.1600 2\n[main tid=1];[unknown_Java] 4\n");
  const EventLedger ledger = Export().ledger.events.front();
  EXPECT_EQ(ledger.whole, 1);
  EXPECT_THAT(ledger.incomplete, ElementsAre(Pair("truncated", 1), Pair("unknown_Java", 1)));
  EXPECT_EQ(ledger.Taken(), 5);
  EXPECT_EQ(ledger.sampled_total, 31);
  EXPECT_THAT(Sentences(Doubts(ledger)), ElementsAre(HasSubstr("2 cpu samples came faster")));
}

TEST_F(Aggregation, NeverGivesTheJvmAnIdThatWasNotPrimed) {
  for (const uintptr_t method : {0, 792, 804, 816, 1608, 800})
    Add({.weight = 1, .tid = 1}, {{.bci = 0, .method = method}});
  EXPECT_EQ(Text(), "[main tid=1];M.800:20 1\n[main tid=1];[unknown_method] 5\n");
  EXPECT_THAT(described_, ElementsAre(800));
}

TEST_F(Aggregation, CountsAStackWhoseMethodTheJvmWouldNotName) {
  methods_.SetDescriber([](jmethodID) { return std::nullopt; });
  Add({.weight = 1, .tid = 1}, {{.bci = 0, .method = 800}});
  EXPECT_EQ(Text(), "[main tid=1];[unknown_method] 1\n");
  EXPECT_THAT(Export().ledger.events.front().incomplete, ElementsAre(Pair("unknown_method", 1)));
}

TEST_F(Aggregation, TellsApartThreadsThatShareAnId) {
  threads_.Note({Kind::kFoundByScan, 1, 5, "java"});
  threads_.Note({Kind::kEnded, 1, 10, ""});
  threads_.Note({Kind::kStarted, 1, 20, "DestroyJavaVM"});
  Add({.time_ns = 9, .weight = 1, .tid = 1, .outcome = Outcome::kNoJavaFrames}, {});
  Add({.time_ns = 21, .weight = 2, .tid = 1, .outcome = Outcome::kNoJavaFrames}, {});
  threads_.ForgetEndedBy(30);
  threads_.Note({Kind::kRenamed, 1, 40, "last"});
  Add({.time_ns = 41, .weight = 4, .tid = 1, .outcome = Outcome::kNoJavaFrames}, {});
  EXPECT_EQ(Text(), "[DestroyJavaVM tid=1] 2\n[last tid=1] 4\n[main tid=1] 1\n");
}

TEST_F(Aggregation, KeepsTheLabelsOfDroppedSamplesHoweverManyThreadsHaveLostSome) {
  labels_.push_back({{"route", "/cart"}});
  Losses losses;
  for (pid_t tid = 2; tid < 2000; ++tid) {
    losses.Add({.weight = 1, .tid = tid});
    losses.Collect([](const Loss&) {});
  }
  losses.Add({.weight = 8, .tid = 1, .labels = 1});
  losses.Add({.weight = 16, .tid = 1});
  losses.Collect([&](const Loss& loss) { aggregator_->AddLoss(Event::kCpu, loss, 0); });
  const Profile profile = Export();
  ASSERT_EQ(profile.samples.size(), 2);
  for (const Sample& sample : profile.samples) {
    EXPECT_EQ(profile.labels[sample.labels], sample.weight == 8 ? labels_[1] : Labels());
    EXPECT_EQ(profile.threads[sample.thread].name, "main");
  }
}

TEST(Losses, KeepTheirTotalWhenTooManyThreadsHaveThem) {
  Losses losses;
  for (pid_t tid = 1; tid <= 2000; ++tid) losses.Add({.weight = 3, .tid = tid});
  int64_t weight = 0;
  for (int pass = 0; pass < 2; ++pass)
    losses.Collect([&](const Loss& loss) { weight += loss.weight; });
  EXPECT_EQ(weight, 6000);
}

}  // namespace
}  // namespace candor
