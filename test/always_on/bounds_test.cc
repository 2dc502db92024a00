#include "test/support/java.h"

namespace candor {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

TEST(Memory, StaysUnderItsCapAmongEndlessClassesThreadsAndStacks) {
  Java java(kUsualJdk, {"Endless", "800"}, {.agent = "event=alloc,alloc=32k,memory=8m,window=1m"});
  const Stacks stacks = java.Finish().Profile();
  ExpectNearTruth(stacks, java.Truth(), 0.02, 0.08);
  EXPECT_LT(java.Ledger().Number("/own_memory_bytes"), 8 << 20);
  EXPECT_NEAR(java.Ledger().Number("/events/alloc/sampled_total"), stacks.Total(), 0);
  EXPECT_GT(stacks.Under("Endless.steady;byte[]"), 0.9 * stacks.Under("Endless.steady"));
  EXPECT_GT(stacks.Under("[folded]"), 0.5 * stacks.Under("Endless.wander"));
  EXPECT_EQ(stacks.Under("[unknown_method]"), 0);
  EXPECT_THAT(java.Ledger().Warnings(), Contains(HasSubstr("under [folded]")));
}

TEST(Memory, ClassesThatStayAreNamedHoweverManyTheyAre) {
  Java java(kUsualJdk, {"Endless", "1200", "keep"},
            {.agent = "event=alloc,depth=2,alloc=64k,memory=8m", .flags = {"-Xcheck:jni"}});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Endless$Guest.run"), 0);
  EXPECT_EQ(stacks.Under("[unknown_method]"), 0);
  EXPECT_THAT(java.process.Out(), Not(HasSubstr("WARNING")));
  EXPECT_LT(java.Ledger().Number("/own_memory_bytes"), 8 << 20);
}

}  // namespace
}  // namespace candor
