#include <gmock/gmock.h>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/profile_builder.h"
#include "test/formats/profiles.h"
#include "test/support/property.h"

namespace candor {
namespace {

constexpr int64_t kMs = 1'000'000;

int64_t At(int64_t ms) { return kRecordingStartNs + ms * kMs; }

// Ten seconds, with samples of one thread that end at 5 s.
Profile EndingAt5s(Event event, int64_t count, int64_t weight_ms, int64_t step_ms = 0) {
  ProfileBuilder builder;
  builder.Times() = {At(0), At(10'000), step_ms * kMs};
  builder.AddSampleAt(At(5000), {event, builder.AddThread({"main", 1}), StackTree::kEmpty, count,
                                 weight_ms * kMs, static_cast<double>(count)});
  return std::move(builder).Finish({.events = {{.event = event}}, .warnings = {}});
}

EventLedger Between(const Profile& profile, int64_t from_ms, int64_t to_ms) {
  return Slice(profile, At(from_ms), At(to_ms)).ledger.events.at(0);
}

TEST(Slice, HasThePartOfAWaitThatIsInside) {
  for (const int64_t step_ms : {0, 1000}) {
    const Profile wait = EndingAt5s(Event::kLock, 1, 4500, step_ms);
    EXPECT_EQ(Between(wait, 1000, 2000).sampled_total, 1000 * kMs);
    EXPECT_EQ(Between(wait, 1000, 2000).Taken(), 1);
    EXPECT_EQ(Between(wait, 0, 1000).sampled_total, 500 * kMs);
    EXPECT_EQ(Between(wait, 4750, 9000).sampled_total, 250 * kMs);
    EXPECT_EQ(Between(wait, 5000, 9000).Taken(), 0);
    EXPECT_EQ(Between(Slice(wait, At(1000), At(3000)), 2500, 9000).sampled_total, 500 * kMs);
  }
}

TEST(Slice, HasItsShareOfABatchOfWallSamples) {
  const EventLedger part = Between(EndingAt5s(Event::kWall, 80, 4000), 2000, 3000);
  EXPECT_EQ(part.sampled_total, 1000 * kMs);
  EXPECT_EQ(part.Taken(), 20);
}

TEST(Slice, LeavesWhatWasAddedUpInAStepThere) {
  EXPECT_EQ(Between(EndingAt5s(Event::kWall, 20, 1000, 1000), 5000, 6000).sampled_total,
            1000 * kMs);
}

TEST(Slice, SplitsAWaitWithoutLosingOrRepeatingAnyOfIt) {
  ExpectProperty([] {
    const int64_t weight_ms = *rc::gen::resize(100, rc::gen::inRange(0, 8000));
    const int64_t seam_ns = At(*rc::gen::resize(100, rc::gen::inRange(-4000, 12'000)));
    const Profile wait = EndingAt5s(Event::kLock, 1, weight_ms);
    Profile joined = Slice(wait, INT64_MIN, seam_ns);
    Merge(joined, Slice(wait, seam_ns, INT64_MAX));
    RC_ASSERT(joined.ledger.events.at(0).sampled_total == weight_ms * kMs);
    RC_ASSERT(ErrorOfParsing(Pprof(joined, Event::kLock)) == "no error");
  });
}

}  // namespace
}  // namespace candor
