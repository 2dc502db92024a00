#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/period_merger.h"
#include "src/formats/read/read_profile.h"
#include "test/jfr/jdk_tools.h"
#include "test/jfr/recordings.h"

namespace candor {
namespace {

Profile Recorded(int jdk, const std::string& what, const Folder& folder) {
  RunTool(jdk, {"java", "-cp", Runfile("test/jfr/programs.jar"), "Recorded", what}, folder);
  return ReadProfile(folder / "a.jfr");
}

using ChangingPeriod = OnEachJdk;
RUN_ON_JDKS_FROM(ChangingPeriod, 8);

TEST_P(ChangingPeriod, GivesEachSampleThePeriodOfItsTime) {
  const Folder folder;
  const Profile read = Recorded(GetParam(), "periods", folder);
  Totals seen = TotalsOf(kUsualJdk, folder);
  // Collapsed stacks count in the shortest period.
  const Stacks tens_of_ms = CollapsedOf(read, Event::kCpu);
  ASSERT_GT(seen["ExecutionSample/Recorded.during"], 0);
  EXPECT_EQ(tens_of_ms.Under("Recorded.during"), seen["ExecutionSample/Recorded.during"]);
  for (const std::string method : {"Recorded.before", "Recorded.after"}) {
    EXPECT_EQ(tens_of_ms.Under(method), 4 * seen["ExecutionSample/" + method]);
  }
}

TEST(BatchOfWallSamples, LiesAfterItsTime) {
  const Folder folder;
  const Profile read = Recorded(kUsualJdk, "batch", folder);
  // Twelve samples of 50 ms, of which the last eleven follow the event.
  const auto wall_ns = [&](int64_t from_ns, int64_t to_ns) {
    return Slice(read, from_ns, to_ns).ledger.Find(Event::kWall)->sampled_total;
  };
  const int64_t end_ns = read.timeline.end_ns;
  const int64_t event_ns = std::llround(TotalsOf(kUsualJdk, folder)["WallClockSample/start"]);
  EXPECT_NEAR(wall_ns(event_ns + 100'000'000, event_ns + 300'000'000), 200e6, 1);
  EXPECT_NEAR(wall_ns(event_ns, end_ns), 550e6, 2e6);
}

// Files in a row, each of one second.
Profile Joined(const std::vector<Profile>& periods) {
  std::string bytes;
  for (const Profile& period : periods) bytes += Jfr({period});
  return ParseProfile(bytes, "in");
}

Profile Merged(const std::vector<Profile>& periods) {
  PeriodMerger merger;
  for (const Profile& period : periods) merger.Add(period);
  return std::move(merger).Finish();
}

// As `loop` writes it: it ends when the next begins.
Profile Rotated(int second) {
  Profile period = Period(second);
  period.timeline.end_ns = Period(second + 1).timeline.start_ns;
  return period;
}

TEST(LiveObjects, AddUpOverJvmsAndNotOverThePeriodsOfOne) {
  for (const auto join : {Joined, Merged}) {
    const Profile both = join({Rotated(0), Rotated(5), Rotated(1), Rotated(6), Rotated(2)});
    const Stacks live = CollapsedOf(both, Event::kLive);
    EXPECT_EQ(live.Under("app/Main.step2"), 9'000'000);
    EXPECT_EQ(live.Under("app/Main.step6"), 9'000'000);
    EXPECT_EQ(live.Total(), 18'000'000);
    EXPECT_EQ(both.ledger.Find(Event::kLive)->sampled_total, 18'000'000);
    EXPECT_EQ(both.ledger.Find(Event::kLive)->Taken(), 6);
    EXPECT_EQ(both.ledger.duration_ns, 5 * kSecondNs);
    EXPECT_EQ(both.timeline.moments.size(), 5 * Period(0).timeline.moments.size());
  }
}

TEST(LiveObjects, OfAJvmsRotatedFilesAreThoseOfTheLast) {
  Java java(kUsualJdk, {"Puppet", "hoard 20", "collect 1", "sleep 2100"},
            {.agent = "event=live,alloc=64k,loop=1s,file=app-%n.pb.gz"});
  PeriodMerger merger;
  std::vector<double> totals;
  for (const std::string& name : java.Finish().folder.Names()) {
    if (!name.ends_with(".pb.gz")) continue;
    const Profile period = ReadProfile(java.folder / name);
    totals.push_back(CollapsedOf(period, Event::kLive).Total());
    merger.Add(period);
  }
  ASSERT_GE(std::ranges::count_if(totals, [](double bytes) { return bytes > 10e6; }), 2);
  EXPECT_TRUE(merger.Warnings().empty());
  EXPECT_EQ(CollapsedOf(std::move(merger).Finish(), Event::kLive).Total(), totals.back());
}

TEST(Jfr, KeepsHowFarAThresholdRose) {
  Profile stormy = Period(1, {Event::kLock});
  stormy.ledger.events[0].peak_interval = 80'000'000;
  const Profile read = ParseProfile(Jfr({Period(0, {Event::kLock}), stormy}), "in");
  EXPECT_EQ(read.ledger.events[0].interval, 10'000'000);
  EXPECT_EQ(read.ledger.events[0].LongestInterval(), 80'000'000);
}

}  // namespace
}  // namespace candor
