#include "src/profile/histogram.h"

#include <algorithm>
#include <cmath>

#include "src/profile/durations.h"
#include "test/support/property.h"

namespace candor {
namespace {

// Of any magnitude.
int64_t AnyValue() {
  return static_cast<int64_t>(*rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()) >>
                              *rc::gen::resize(100, rc::gen::inRange(1, 64)));
}

TEST(Histogram, HasTheQuantilesOfTheSortedValuesHoweverTheyWereSplit) {
  ExpectProperty([] {
    std::vector<int64_t> values;
    Histogram whole;
    std::array<Histogram, 2> halves;
    for (int left = *rc::gen::inRange(1, 60); left > 0; --left) {
      const int64_t value = AnyValue();
      const int count = *rc::gen::inRange(1, 5);
      values.insert(values.end(), count, value);
      whole.Add(value, count);
      halves.at(*rc::gen::arbitrary<bool>() ? 1 : 0).Add(value, count);
    }
    halves[0].Add(halves[1]);
    RC_ASSERT(halves[0] == whole);

    std::ranges::sort(values);
    const auto size = static_cast<double>(values.size());
    RC_ASSERT(whole.Count() == size);
    RC_ASSERT(whole.Max() == values.back());
    for (const double share : {0.01, 0.5, 0.9, 0.99, 0.999, 1.0}) {
      const int64_t exact = values.at(static_cast<size_t>(std::ceil(share * size)) - 1);
      RC_ASSERT(std::abs(whole.Quantile(share) - exact) <= exact / 50);
    }
  });
}

TEST(Histogram, IsBoundedWhateverItHolds) {
  Histogram histogram;
  for (int64_t value = INT64_MAX; value >= 0; value -= value / 200 + 1) histogram.Add(value, 1);
  EXPECT_LT(histogram.Buckets().size(), 1900);
  EXPECT_EQ(histogram.Max(), INT64_MAX);
}

TEST(Durations, NeverGiveASubjectOnlyAPartOfItsThings) {
  Durations crowded;
  for (size_t i = 0; i < Durations::kMostSubjects; ++i) crowded.Add(std::to_string(i), 10, 1);
  crowded.Add("late", 900, 1);
  Durations sum;
  sum.Add("late", 20, 1);
  sum.Add("0", 30, 1);
  sum.Add(crowded);
  EXPECT_EQ(sum.by_subject.size(), Durations::kMostSubjects + 1);
  EXPECT_FALSE(sum.by_subject.contains("late"));
  EXPECT_EQ(sum.Of(Durations::kOthers).Count(), 2);
  EXPECT_EQ(sum.Of("0").Count(), 2);
}

}  // namespace
}  // namespace candor
