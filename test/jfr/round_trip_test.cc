#include <gmock/gmock.h>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/profile_builder.h"
#include "src/formats/jfr/write_jfr.h"
#include "src/formats/read/read_profile.h"
#include "src/output/output.h"
#include "test/formats/profiles.h"
#include "test/jfr/recordings.h"
#include "test/support/property.h"

namespace candor {
namespace {

using testing::Contains;
using testing::HasSubstr;

int Below(int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); }

std::string AnyName() { return AnyMixOf({"a", "B.c", ";", "[]", "(", "[waiting]", "\xff", "\n"}); }

Profile AnyProfile() {
  ProfileBuilder builder;
  std::vector<StackId> stacks = {StackTree::kEmpty};
  for (int left = Below(12); left > 0; --left) {
    const Frame frame{builder.AddFunction({AnyName(), AnyOf({"", "(I)V", "(L"})}), Below(4) - 1,
                      static_cast<FrameKind>(Below(10))};
    stacks.push_back(builder.Stacks().Push(*rc::gen::elementOf(stacks), builder.AddFrame(frame)));
  }
  const int64_t start_ns = kFirstSecond * kSecondNs + Below(1000);
  builder.Times() = {start_ns, start_ns + kSecondNs};
  for (int left = Below(20); left > 0; --left) {
    Sample sample{static_cast<Event>(Below(5)),
                  builder.AddThread({AnyName(), Below(3) - 1}),
                  *rc::gen::elementOf(stacks),
                  Below(3),
                  Below(1 << 26),
                  Below(1000) / 7.0};
    if (InfoOf(sample.event).HasSubject()) sample.weight <<= Below(28);
    if (Below(2) == 0) sample.labels = builder.AddLabels({{AnyName(), AnyName()}});
    sample.event == Event::kLive ? builder.AddSample(sample)
                                 : builder.AddSampleAt(start_ns + Below(kSecondNs), sample);
  }
  for (int left = Below(3); left > 0; --left) {
    builder.Times().spans.push_back({start_ns + Below(kSecondNs), Below(kSecondNs)});
  }
  Ledger ledger = Period(0).ledger;
  std::swap(ledger.events[0], ledger.events[Below(5)]);
  ledger.events[0].engine = AnyName();
  ledger.events[1].metered_total.reset();
  ledger.warnings = {{"", AnyName()}};
  return std::move(builder).Finish(ledger);
}

TEST(Jfr, GivesBackAllThatWasSaved) {
  ExpectProperty([] {
    const Profile saved = AnyProfile();
    RC_ASSERT(AllFacts(ParseProfile(Jfr({saved}), "in")) == AllFacts(saved));
  });
}

TEST(Jfr, AddsChunksUpAsMergingDoes) {
  Profile quiet = Period(1, {Event::kCpu, Event::kAlloc});
  quiet.samples.clear();
  quiet.timeline.moments.clear();
  const std::vector<Profile> periods = {Period(0, {Event::kCpu, Event::kLock}), quiet, Period(2)};
  Profile merged;
  for (const Profile& period : periods) Merge(merged, period);
  EXPECT_EQ(AllFacts(ParseProfile(Jfr(periods), "in")), AllFacts(merged));
  EXPECT_EQ(AllFacts(ParseProfile(Gzip(Jfr(periods)), "in")), AllFacts(merged));
}

TEST(Jfr, TakesLiveObjectsFromTheLastChunkThatHasThem) {
  const Profile read = ParseProfile(Jfr({Period(0), Period(1), Period(2, {Event::kCpu})}), "in");
  const auto is_live = [](const Sample& sample) { return sample.event == Event::kLive; };
  ASSERT_EQ(std::ranges::count_if(read.samples, is_live), 1);
  const StackId caller = read.stacks.Caller(std::ranges::find_if(read.samples, is_live)->stack);
  EXPECT_EQ(read.functions[read.frames[read.stacks.Leaf(caller)].function].name, "app/Main.step1");
  EXPECT_EQ(read.ledger.Find(Event::kLive)->sampled_total, 9'000'000);
  EXPECT_THAT(Sentences(read.ledger.warnings),
              testing::Contains(testing::HasSubstr("before the file ends")));
}

TEST(Jfr, HoldsOnlyTheChosenEventsWithTheirTimes) {
  Output output;
  output.format = Format::kJfr;
  output.events = {Event::kAlloc, Event::kLock};
  std::string bytes;
  WriteProfile(Period(0), output, [&](std::string_view part) { bytes += part; });
  EXPECT_EQ(AllFacts(ParseProfile(bytes, "in")),
            AllFacts(Period(0, {Event::kAlloc, Event::kLock})));
}

TEST(Jfr, OpensFilesOfFormat1) {
  EXPECT_EQ(AllFacts(ReadProfile("test/jfr/saved/format1.jfr")), AllFacts(Period(0)));
}

TEST(Jfr, WritesTheSameAfterGoingBackToACopyOfTheWriter) {
  std::string bytes;
  const Sink append = [&](std::string_view part) { bytes += part; };
  JfrWriter writer;
  writer.WriteChunk(Period(0), append);
  JfrWriter(writer).WriteChunk(Period(1), [](std::string_view) {});
  writer.WriteChunk(Period(2), append);
  EXPECT_TRUE(bytes == Jfr({Period(0), Period(2)}));
}

TEST(Jfr, WarnsOfTimesThatAreNotTheSamplesOwn) {
  const Profile timeless = ParseProfile(Jfr({Recording()}), "in");
  EXPECT_FALSE(timeless.timeline.IsKnown());
  EXPECT_EQ(Collapsed(timeless), Collapsed(Recording()));
  EXPECT_THAT(Sentences(timeless.ledger.warnings),
              Contains(HasSubstr("times of samples are not known")));

  Profile stepped = Period(0);
  stepped.timeline.step_ns = 70'000'000;
  stepped = ParseProfile(Jfr({stepped}), "in");
  EXPECT_EQ(stepped.timeline.step_ns, 70'000'000);
  EXPECT_THAT(Sentences(stepped.ledger.warnings), Contains(HasSubstr("a step of 70 ms")));
}

TEST(Jfr, RefusesWhatItCannotHold) {
  EXPECT_THAT(ErrorOf([] { Jfr({ParseProfile("a;b 1\n", "in")}); }),
              HasSubstr("neither times nor a unit"));
  Profile huge = Recording();
  huge.samples[0].weight = INT64_MAX / 2;
  EXPECT_THAT(ErrorOf([&] { Jfr({huge}); }), HasSubstr("over 32 million events"));
}

}  // namespace
}  // namespace candor
