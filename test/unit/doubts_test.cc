#include "src/profile/doubts.h"

#include <gmock/gmock.h>

#include <random>

namespace candor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

EventLedger Recorded(Event event, int64_t samples, int64_t expected) {
  const int64_t interval = event == Event::kCpu ? 10'000'000 : 512 << 10;
  return {.event = event,
          .interval = interval,
          .whole = samples,
          .sampled_total = samples * interval,
          .metered_total = expected * interval};
}

TEST(Doubts, NameAGapFromTheMeterHoweverShortTheRecording) {
  EXPECT_THAT(Sentences(Doubts(Recorded(Event::kCpu, 10, 30))),
              ElementsAre(HasSubstr("33% of the process")));
  EXPECT_THAT(Sentences(Doubts(Recorded(Event::kCpu, 0, 10))), ElementsAre(HasSubstr(" 0% of")));
  EXPECT_THAT(Sentences(Doubts(Recorded(Event::kCpu, 308, 400))), ElementsAre(HasSubstr("77% of")));
  EXPECT_THAT(Sentences(Doubts(Recorded(Event::kCpu, 9300, 10'000))),
              ElementsAre(HasSubstr("93% of")));
  EXPECT_THAT(Sentences(Doubts(Recorded(Event::kAlloc, 100, 50))),
              ElementsAre(HasSubstr("200% of")));
}

TEST(Doubts, AreAlmostNeverRaisedByChance) {
  std::mt19937_64 random(1);
  for (const int64_t expected : {1, 3, 10, 30, 100, 1000, 100'000}) {
    std::poisson_distribution<int64_t> samples(static_cast<double>(expected));
    size_t alarms = 0;
    for (int run = 0; run < 10'000; ++run)
      alarms += Doubts(Recorded(Event::kAlloc, samples(random), expected)).size();
    EXPECT_LE(alarms, 12) << expected;
  }
}

TEST(Doubts, AllowForSamplesThatWeighManyIntervals) {
  EventLedger entry = Recorded(Event::kAlloc, 800, 1000);
  entry.whole = 25;
  EXPECT_THAT(Doubts(entry), IsEmpty());
}

}  // namespace
}  // namespace candor
