#include "src/profile/ledger_sum.h"

#include <gmock/gmock.h>

#include "src/profile/doubts.h"

namespace candor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::StartsWith;

// Of samples that weigh 10 ms, with the warnings that the agent would give.
Ledger CpuPeriod(int64_t whole, int64_t dropped, int64_t metered) {
  constexpr int64_t kIntervalNs = 10'000'000;
  const EventLedger entry{.interval = kIntervalNs,
                          .whole = whole,
                          .dropped = dropped,
                          .sampled_total = (whole + dropped) * kIntervalNs,
                          .metered_total = metered * kIntervalNs};
  return {.events = {entry}, .duration_ns = 1000, .warnings = Doubts(entry)};
}

Ledger Warned(std::vector<Warning> warnings) {
  return {.events = {}, .warnings = std::move(warnings)};
}

Ledger SumOf(const std::vector<Ledger>& parts, Relation relation = Relation::kNextPeriod) {
  LedgerSum sum;
  for (const Ledger& part : parts) sum.Add(part, relation);
  return sum.Total();
}

TEST(LedgerSum, TakesAGaugeFromTheLastPeriodAndAddsThoseOfJvms) {
  const auto live = [](int64_t bytes) {
    return Ledger{.events = {{.event = Event::kLive, .whole = 1, .sampled_total = bytes}},
                  .warnings = {}};
  };
  EXPECT_EQ(SumOf({live(700), live(20), Ledger()}).events.at(0).sampled_total, 20);
  EXPECT_EQ(SumOf({live(700), live(20)}, Relation::kOtherJvm).events.at(0).sampled_total, 720);
}

TEST(LedgerSum, JoinsThePeriodsWarningsOfOneCodeAndAddsTheirNumbers) {
  const Ledger sum = SumOf({CpuPeriod(90, 7, 97), CpuPeriod(90, 7, 97), CpuPeriod(90, 3, 93)});
  ASSERT_THAT(Sentences(sum.warnings), ElementsAre(StartsWith("17 cpu samples came faster")));
  EXPECT_EQ(sum.warnings[0].code, "dropped");
  EXPECT_EQ(sum.warnings[0].subject, "cpu");
  EXPECT_THAT(sum.warnings[0].numbers, ElementsAre(Pair("samples", 17)));
}

TEST(LedgerSum, CountsOnceWhatTheFilesOfOnePeriodRepeat) {
  const Ledger cpu = CpuPeriod(90, 7, 97);
  Ledger alloc = cpu;
  alloc.events = {{.event = Event::kAlloc}};
  const Ledger sum = SumOf({cpu, alloc}, Relation::kOtherEvents);
  EXPECT_EQ(sum.warnings, cpu.warnings);
  EXPECT_EQ(sum.duration_ns, 1000);
}

TEST(LedgerSum, GivesAFoldedShareOfAllThePeriods) {
  Ledger folded = CpuPeriod(100, 0, 100);
  folded.warnings = {FoldedStacks(folded.events[0], 300'000'000)};
  EXPECT_THAT(Sentences(SumOf({folded, CpuPeriod(100, 0, 100), folded}).warnings),
              ElementsAre(HasSubstr(" 20.0% of the cpu profile")));
}

TEST(LedgerSum, HoldsThePeriodsTogetherAgainstTheMeterButRemembersAJvmsGap) {
  const Ledger half = CpuPeriod(100, 0, 200);
  const Ledger good = CpuPeriod(10'000, 0, 10'000);
  EXPECT_THAT(Sentences(SumOf({half, CpuPeriod(50, 0, 400)}).warnings),
              ElementsAre(HasSubstr("stand for 25% of")));
  EXPECT_THAT(SumOf({half, good}).warnings, IsEmpty());
  EXPECT_EQ(SumOf({half, good}, Relation::kOtherJvm).warnings, half.warnings);
}

TEST(LedgerSum, DoesNotAddUpACountThatRunsFromTheStart) {
  EXPECT_THAT(SumOf({Warned({MissedNotices(4)}), Warned({MissedNotices(9)})}).warnings,
              ElementsAre(MissedNotices(9)));
}

TEST(LedgerSum, GoesByCodesUnlessAFileHasNone) {
  const Ledger sum = SumOf({Warned({{"", "old"}, {"later", "one", "a", {{"n", 1}}}}),
                            Warned({{"later", "reworded", "a", {{"n", 1}}}, {"new", "old"}}),
                            Warned({{"later", "two", "a", {{"n", 2}}}, {"later", "three", "b"}}),
                            Warned({{"", "old"}, {"", "one"}, {"dropped", "without numbers"}})});
  EXPECT_THAT(Sentences(sum.warnings),
              ElementsAre("old", "one", "two", "three", "without numbers"));
}

TEST(JoinEngines, NamesEachOnceInOneOrder) {
  const auto both = [](std::string engines, const std::string& more) {
    JoinEngines(engines, more);
    return engines;
  };
  EXPECT_EQ(both("timer", "perf"), "perf+timer");
  EXPECT_EQ(both("perf", "perf+timer"), "perf+timer");
  EXPECT_EQ(both("none", "timer"), "timer");
  EXPECT_EQ(both("none", ""), "none");
}

}  // namespace
}  // namespace candor
