#include <gtest/gtest.h>

#include "test/report/profiles.h"
#include "test/report/report_text.h"

namespace candor {
namespace {

using By = ReportOptions::By;

// One wait of 4.5 s and one of 0.5 s.
Profile LongWaits(int64_t threshold) {
  Profile profile = ProfileOf({{"A.main;A.pay", 1}, {"A.main;A.log", 1}}, threshold, Event::kLock);
  profile.samples[0].weight = 4500 * kMillisecond;
  profile.samples[1].weight = 500 * kMillisecond;
  for (Sample& sample : profile.samples) sample.objects = 1;
  return profile;
}

void ExpectNoMarginInAnyTable(const Profile& profile) {
  for (const By by : {By::kMethod, By::kThread, By::kSite})
    EXPECT_LACKS(Report(profile, {.by = by}), "±");
  EXPECT_LACKS(Report(profile, {.callers_of = "A.pay"}), "±");
}

TEST(Margins, AreNotGivenToWaitsThatWereSureToBeRecorded) {
  for (const int64_t threshold : {int64_t{0}, kMillisecond}) {
    ExpectNoMarginInAnyTable(LongWaits(threshold));
    EXPECT_HAS(Report(LongWaits(threshold)), "90.0% 4.50 s 90.0% 4.50 s A.pay\n");
  }
}

TEST(Margins, ComeOnlyFromTheShortWaitsBesideALongOne) {
  Profile profile = LongWaits(kMillisecond);
  profile.samples[1].count = 500;
  profile.samples[1].objects = 50'000;
  // 1.96 * 0.9 * sqrt(500 * 0.99) ms / 5 s = 0.008
  EXPECT_HAS(Report(profile), "10.0% ±0.8 500 ms A.log\n");
}

TEST(Margins, AreNotGivenToArraysOfManyIntervals) {
  Profile profile = ProfileOf({{"A.main;A.pay;int[]", 2}}, 512 << 10, Event::kAlloc);
  profile.samples[0].weight = 100 << 20;
  profile.samples[0].objects = 2;
  ExpectNoMarginInAnyTable(profile);
}

TEST(Margins, AreNotMadeUpForAFileWithoutCounts) {
  Profile profile = ProfileOf({{"A.main;A.pay", 3210}});
  profile.samples[0].count = profile.ledger.events[0].whole = 0;
  profile.ledger.events[0].has_counts = false;
  ExpectNoMarginInAnyTable(profile);
  EXPECT_HAS(Report(profile), "CPU time: 3.21 s\n");
  EXPECT_HAS(Report(profile, {.by = By::kSite}), "accum time trace\n");
}

}  // namespace
}  // namespace candor
