#include <gmock/gmock.h>

#include <algorithm>

#include "src/analysis/edit/edit.h"
#include "src/formats/read/read_profile.h"
#include "test/formats/any_profile.h"
#include "test/formats/profiles.h"
#include "test/support/property.h"

namespace candor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

int64_t AtMs(int64_t ms) { return kRecordingStartNs + ms * 1'000'000; }

// The reader refuses a timeline that breaks a promise of timeline.h.
void AssertSound(const Profile& profile) {
  for (const EventLedger& entry : profile.ledger.events) {
    RC_ASSERT(ErrorOfParsing(Pprof(profile, entry.event)) == "no error");
  }
}

// Compares the samples, with their labels, and the moments.
void AssertSameSamples(Profile a, Profile b, Event event) {
  for (Profile* profile : {&a, &b}) {
    profile->ledger = {};
    profile->timeline = {.moments = profile->timeline.moments};
  }
  RC_ASSERT(Facts(a, event) == Facts(b, event));
}

TEST(Merge, MakesOneTimelineOfARecordingsFilesAgain) {
  ExpectProperty([] {
    const Profile whole = AnyTimedProfile();
    Profile merged;
    for (const EventLedger& entry : whole.ledger.events) {
      Merge(merged, ParseProfile(Pprof(whole, entry.event), "in"));
    }
    for (const EventLedger& entry : whole.ledger.events) {
      RC_ASSERT(Facts(merged, entry.event) == Facts(whole, entry.event));
    }
  });
}

TEST(Merge, SpansBothTimelinesAndKeepsEveryMoment) {
  ExpectProperty([] {
    const Profile a = AnyTimedProfile();
    const Profile b = AnyTimedProfile();
    Profile merged = a;
    Merge(merged, b);
    AssertSound(merged);
    RC_ASSERT(merged.timeline.start_ns == std::min(a.timeline.start_ns, b.timeline.start_ns));
    RC_ASSERT(merged.timeline.end_ns == std::max(a.timeline.end_ns, b.timeline.end_ns));
    RC_ASSERT(merged.timeline.moments.size() ==
              a.timeline.moments.size() + b.timeline.moments.size());
  });
}

TEST(Merge, HasNoTimelineIfSamplesOtherThanLiveOnesLackTimes) {
  Profile live = Recording();
  live.samples = {{Event::kLive, 0, StackTree::kEmpty, 1, 64, 1}};
  live.ledger.events = {{.event = Event::kLive, .whole = 1, .sampled_total = 64}};
  Profile merged = TimedRecording();
  Merge(merged, live);
  EXPECT_EQ(merged.timeline.moments.size(), 7U);
  Merge(merged, Recording());
  EXPECT_FALSE(merged.timeline.IsKnown());
  EXPECT_TRUE(merged.timeline.moments.empty());
}

TEST(Filter, SplitsMomentsAndLabelsWithTheirSamples) {
  ExpectProperty([] {
    const Profile whole = AnyTimedProfile();
    const int mask = Below(1 << 12);
    Profile part = Filter(whole, [&](size_t i) { return (mask >> i & 1) != 0; });
    AssertSound(part);
    RC_ASSERT(part.timeline.spans == whole.timeline.spans);
    Merge(part, Filter(whole, [&](size_t i) { return (mask >> i & 1) == 0; }));
    for (const EventLedger& entry : whole.ledger.events)
      AssertSameSamples(part, whole, entry.event);
  });
}

TEST(Reverse, KeepsMomentsAndLabels) {
  ExpectProperty([] {
    const Profile whole = AnyTimedProfile();
    AssertSound(Reverse(whole));
    for (const EventLedger& entry : whole.ledger.events) {
      RC_ASSERT(Facts(Reverse(Reverse(whole)), entry.event) == Facts(whole, entry.event));
    }
  });
}

TEST(Slice, LosesNothingAndCountsNothingTwiceAtASeam) {
  ExpectProperty([] {
    const Profile whole = AnyTimedProfile();
    const int64_t seam_ns = kRecordingStartNs + Below(40) - 5;
    Profile joined = Slice(whole, INT64_MIN, seam_ns);
    const Profile rest = Slice(whole, seam_ns, INT64_MAX);
    AssertSound(joined);
    AssertSound(rest);
    for (const Moment& moment : joined.timeline.moments) RC_ASSERT(moment.time_ns < seam_ns);
    for (const Moment& moment : rest.timeline.moments) RC_ASSERT(moment.time_ns >= seam_ns);
    AssertSameSamples(rest, whole, Event::kLive);
    Merge(joined, rest);
    RC_ASSERT(joined.ledger.duration_ns == whole.ledger.duration_ns);
    for (const Event event : {Event::kCpu, Event::kAlloc}) {
      AssertSameSamples(joined, whole, event);
      RC_ASSERT(joined.ledger.Find(event)->Taken() == whole.ledger.Find(event)->Taken());
      RC_ASSERT(joined.ledger.Find(event)->sampled_total ==
                whole.ledger.Find(event)->sampled_total);
    }
  });
}

TEST(Slice, CountsTheLedgerAnewWithoutItsMeter) {
  const Profile slice = Slice(TimedRecording(), AtMs(1000), INT64_MAX);
  const EventLedger& cpu = *slice.ledger.Find(Event::kCpu);
  EXPECT_EQ(cpu.whole, 3);
  EXPECT_THAT(cpu.incomplete,
              ElementsAre(testing::Pair("no_Java_frames", 2), testing::Pair("truncated", 1)));
  EXPECT_EQ(cpu.sampled_total, 59'999'999);
  EXPECT_FALSE(cpu.metered_total);
  EXPECT_EQ(slice.ledger.duration_ns, 1'000'000'000);
}

TEST(Slice, KeepsThePartOfAPauseThatIsInside) {
  EXPECT_THAT(Slice(TimedRecording(), AtMs(1000), AtMs(1701)).timeline.spans,
              ElementsAre(Span{AtMs(1000), 10'000'000}, Span{AtMs(1700), 1'000'000}));
  EXPECT_THAT(Slice(TimedRecording(), AtMs(1010), AtMs(1700)).timeline.spans, ElementsAre());
  EXPECT_THAT(Slice(TimedRecording(), AtMs(1005), AtMs(1000)).timeline.spans, ElementsAre());
}

TEST(Slice, LastsNoLongerThanARecordingWithGaps) {
  Profile profile = TimedRecording();
  profile.ledger.duration_ns = 500'000'000;
  EXPECT_EQ(Slice(profile, 0, INT64_MAX).ledger.duration_ns, 500'000'000);
}

TEST(Slice, SaysOnceHowExactItsEndsAre) {
  Profile profile = TimedRecording();
  profile.ledger.warnings.clear();
  profile.timeline.step_ns = 250'000;
  EXPECT_THAT(Sentences(Slice(Slice(profile, 0, AtMs(900)), 0, AtMs(500)).ledger.warnings),
              ElementsAre(HasSubstr("known to 1 ms")));
}

TEST(Slice, RefusesAProfileWithoutATimeline) {
  EXPECT_THAT(ErrorOf([] { Slice(Recording(), 0, INT64_MAX); }), HasSubstr("does not tell when"));
}

}  // namespace
}  // namespace candor
