#include <gmock/gmock.h>

#include "test/processor/subject_fixture.h"

namespace candor {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::Pair;
using Subjects = SubjectFixture;

TEST(Sections, AreFoundByTheirTagsWhateverComesBefore) {
  const Record record =
      Record({.weight = 5}).About("odd").With(Section::kDuration, BytesOf(int64_t{1} << 40));
  const SampleView sample(record.Bytes());
  EXPECT_EQ(sample.header.weight, 5);
  EXPECT_EQ(sample.TextOf(Section::kSubject), "odd");
  EXPECT_EQ(sample.ValueOf<int64_t>(Section::kDuration), int64_t{1} << 40);
  EXPECT_EQ(sample.ValueOf<uint32_t>(Section::kSurvivorNumber), std::nullopt);
  EXPECT_TRUE(sample.Find(Section::kNativeStack).empty());
}

TEST_F(Subjects, OfTextKeepTheirSpellingAndClassesGetJavas) {
  FrameTable frames(symbols_);
  const std::vector<FrameId> ids{
      frames.Subject(Leaf::kClass, "[B"), frames.Subject(Leaf::kText, "[B"),
      frames.Subject(Leaf::kText, "/var/log/app.1"), frames.Subject(Leaf::kText, "")};
  EXPECT_EQ(frames.Subject(Leaf::kText, "[B"), ids[1]);
  Profile profile;
  frames.Export(ids, profile);
  EXPECT_THAT(profile.functions, ElementsAre(Function{"byte[]"}, Function{"[B"},
                                             Function{"/var/log/app.1"}, Function{"unknown"}));
  EXPECT_THAT(profile.frames, testing::Each(Field(&Frame::kind, FrameKind::kClass)));
}

TEST_F(Subjects, WithoutEndAreFoldedAndTheCommonOneStays) {
  constexpr size_t kLimit = 1 << 20;
  constexpr int kRare = 30'000;
  aggregator_.SetMemoryLimit(kLimit);
  for (int i = 0; i < kRare; ++i) {
    Add(Event::kAlloc, Record({.weight = 1, .tid = 1}).About("LRare" + std::to_string(i) + ";"));
    Add(Event::kAlloc, Record({.weight = 1, .tid = 1}).About("LCommon;"));
    ASSERT_LT(aggregator_.MemorySize(), kLimit * 3 / 2);
  }
  const Profile profile = Export();
  EXPECT_EQ(WeightsByLeaf(profile)["Common"], kRare);
  EXPECT_EQ(profile.ledger.Find(Event::kAlloc)->sampled_total, 2 * kRare);
}

TEST_F(Subjects, OfAGaugeAreThoseOfItsOwnSurvivors) {
  for (const uint32_t number : {1, 2}) {
    Add(Event::kLive, Record({.weight = 1, .tid = 1})
                          .With(Section::kSurvivorNumber, BytesOf(number))
                          .About(number == 1 ? "[B" : "[I"));
  }
  aggregator_.Forget({Event::kLive, {1}});
  aggregator_.Forget({Event::kAlloc, {2}});
  const std::vector<Survivor> survivors{{Event::kLive, 1, 10, 1}, {Event::kLive, 2, 20, 1}};
  EXPECT_THAT(WeightsByLeaf(Export({}, survivors)),
              ElementsAre(Pair("[dropped]", 10), Pair("int[]", 20)));
}

}  // namespace
}  // namespace candor
