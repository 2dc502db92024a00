#include "test/support/java.h"

namespace candor {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class AllocationProfile : public OnEachJdk {};
RUN_ON_JDKS_FROM(AllocationProfile, 11);

TEST_P(AllocationProfile, ChargesEachSiteTheBytesThatTheJvmCounted) {
  Java java(GetParam(), {"Sizes"}, {.agent = "alloc=128k"});
  const Stacks stacks = java.Finish().Profile("app.alloc.collapsed");
  ExpectNearTruth(stacks, java.Truth(), 0.03, 0.05);
  EXPECT_GT(stacks.Under("Sizes.small;int[]"), 0.99 * stacks.Under("Sizes.small"));
  EXPECT_GT(stacks.Under("Sizes.large;java.lang.String[]"), 0.99 * stacks.Under("Sizes.large"));
  EXPECT_GT(stacks.Under("Sizes$$Lambda.run;Sizes.near;byte[]"), 0);

  const LedgerFile ledger = java.Ledger();
  double allocated = 0;
  for (const auto& [site, bytes] : java.Truth()) allocated += bytes;
  EXPECT_NEAR(ledger.Number("/events/alloc/metered_total") / allocated, 1, 0.02);
  EXPECT_EQ(ledger.Number("/events/alloc/sampled_total"), stacks.Total());
  EXPECT_GT(java.Profile().Total(), 0);
}

TEST_P(AllocationProfile, IsUnbiasedAmongManyShortThreads) {
  Java java(GetParam(), {"Errands", "3000"}, {.agent = "event=alloc,alloc=32k"});
  const Stacks stacks = java.Finish().Profile();
  ExpectNearTruth(stacks, java.Truth(), 0.03, 0.07);
}

TEST_P(AllocationProfile, HoldsEveryAllocationAtAnIntervalOfZero) {
  Java java(GetParam(), {"Counted"}, {.agent = "event=alloc,alloc=0"});
  const Stacks stacks = java.Finish().Profile();
  constexpr int kArrayHeader = 16;
  EXPECT_EQ(stacks.Under("Counted.first;long[]"), 100 * (kArrayHeader + 2 * 8));
  EXPECT_EQ(stacks.Under("Counted.many;long[]"), 4 * 50'000 * (kArrayHeader + 6 * 8));
  EXPECT_EQ(java.Ledger().Number("/events/alloc/dropped"), 0);
}

TEST_P(AllocationProfile, MatchesTheJvmsMeterBesideLive) {
  Java java(GetParam(), {"Counted", "100"}, {.agent = "event=alloc+live,alloc=0"});
  EXPECT_THAT(java.Finish().Ledger().Warnings(),
              testing::Each(testing::Not(testing::HasSubstr("of the bytes"))));
}

TEST_P(AllocationProfile, NamesMethodsWhoseClassesAreGone) {
  Java java(GetParam(), {"Unloading"}, {.agent = "event=alloc,lines", .flags = {"-Xcheck:jni"}});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Unloading$Guest.run:13;int[]"), 0.8 * stacks.Total());
  EXPECT_EQ(stacks.Under("[unknown_method]"), 0);
  EXPECT_EQ(java.Truth().at("alive"), 0);
  EXPECT_EQ(CountOf("WARNING", java.process.Out()), 0);
}

TEST(AllocationProfileOnJdk8, IsRefusedByNameWhileCpuGoesOn) {
  if (JdkHome(8).empty()) GTEST_SKIP() << "needs JDK 8";
  Java java(8, {"Puppet", "first 100"}, {.agent = "alloc"});
  EXPECT_GT(java.Finish().Profile().Under("Puppet.first"), 0);
  EXPECT_THAT(java.Ledger().Warnings(), Contains(HasSubstr("'alloc' needs JDK 11")));
  EXPECT_THAT(java.folder.Names(), ElementsAre("app.collapsed", "ledger.json"));

  Java alone(8, {"Puppet"}, {.agent = "event=alloc"});
  EXPECT_EQ(alone.process.Wait(), 1);
  EXPECT_EQ(alone.process.Err(), "[candor] error: 'alloc' needs JDK 11 or later\n");
}

}  // namespace
}  // namespace candor
