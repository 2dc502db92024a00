#include "src/analysis/edit/edit.h"

#include <gmock/gmock.h>

#include "src/formats/read/read_profile.h"
#include "test/formats/profiles.h"

namespace candor {
namespace {

using testing::HasSubstr;

Profile Bare(std::string_view text) { return ParseProfile(text, "in"); }
Profile Saved(Event event) { return ParseProfile(Pprof(Recording(), event), "in"); }

auto Containing(const char* part) {
  return [part](std::string_view name) { return name.find(part) != std::string_view::npos; };
}

TEST(Merge, MakesOneRecordingOfItsFilesAgain) {
  Profile merged;
  Merge(merged, Saved(Event::kCpu));
  Merge(merged, Saved(Event::kAlloc));
  for (const Event event : {Event::kCpu, Event::kAlloc}) {
    EXPECT_EQ(Facts(merged, event), Facts(Recording(), event));
  }
}

TEST(Merge, AddsUpSamplesAndLedgers) {
  Profile merged;
  for (const Event event : {Event::kAlloc, Event::kCpu, Event::kAlloc, Event::kCpu}) {
    Merge(merged, Saved(event));
  }
  EXPECT_EQ(merged.samples.size(), Recording().samples.size());
  EXPECT_EQ(merged.samples[0].objects, 98'307);
  EXPECT_EQ(merged.ledger.duration_ns, 4'000'000'000);
  const EventLedger& cpu = *merged.ledger.Find(Event::kCpu);
  EXPECT_EQ(cpu.Taken(), 20);
  EXPECT_EQ(cpu.sampled_total, 200'000'000);
  EXPECT_EQ(cpu.metered_total, 208'000'000);
}

TEST(Merge, TakesDifferentIntervalsAndEngines) {
  Profile finer = Recording();
  finer.ledger.events[0] = {.engine = "timer", .interval = 1'000'000};
  Profile merged = Recording();
  Merge(merged, finer);
  EXPECT_THAT(Collapsed(merged), HasSubstr("app/Main.main;app/Main.work 100\n"));
  EXPECT_EQ(merged.ledger.events[0].engine, "perf+timer");
  EXPECT_FALSE(merged.ledger.events[0].metered_total);
  EXPECT_THAT(Sentences(merged.ledger.warnings).back(), HasSubstr("different intervals"));
}

TEST(Merge, AddsCollapsedNumbersWhateverTheirFractions) {
  Profile merged = Bare("a 2\nb 1\n");
  Merge(merged, Bare("a 0.25\n"));
  Merge(merged, Bare("b 0.5\n"));
  EXPECT_EQ(Collapsed(merged), "a 2.25\nb 1.5\n");
}

TEST(Merge, RefusesWhatCannotBeAddedAndChangesNothing) {
  Profile merged = Bare("a 9223372036854775807\n");
  EXPECT_THAT(ErrorOf([&] { Merge(merged, Recording()); }), HasSubstr("no unit"));
  EXPECT_THAT(ErrorOf([&] { Merge(merged, Bare("b 1\n")); }), HasSubstr("64 bits"));
  EXPECT_EQ(Collapsed(merged), "a 9223372036854775807\n");
}

TEST(Filter, GoesByFunctionsAndThreadsAndSaysWhatItLeftOut) {
  const Profile profile = Bare("[io tid=1];a;b 1\n[main tid=2];a;c 2\n[main tid=2];d 5\n");
  EXPECT_EQ(Collapsed(Filter(profile, Containing("main"), {})), "a;c 2\nd 5\n");
  EXPECT_EQ(Collapsed(Filter(profile, {}, Containing("c"))), "a;b 1\nd 5\n");
  const Profile both = Filter(profile, Containing("a"), Containing("d"));
  EXPECT_EQ(Collapsed(both), "a;b 1\na;c 2\n");
  EXPECT_EQ(Sentences(both.ledger.warnings).at(0), "a filter left out 62.5% of the cpu profile");
  EXPECT_EQ(both.ledger.events[0].sampled_total, 3);
  EXPECT_EQ(Facts(Filter(Recording(), {}, {}), Event::kCpu), Facts(Recording(), Event::kCpu));
}

TEST(Reverse, PutsLeavesFirst) {
  EXPECT_EQ(Collapsed(Reverse(Bare("[t tid=1];a;b;c 1\n")), {.threads = true}),
            "[t tid=1];c;b;a 1\n");
  EXPECT_EQ(Facts(Reverse(Reverse(Recording())), Event::kCpu), Facts(Recording(), Event::kCpu));
}

}  // namespace
}  // namespace candor
