#include "test/support/java.h"

namespace candor {
namespace {

using testing::Contains;
using testing::HasSubstr;

class OnlyThreads : public OnEachJdk {};
RUN_ON_JDKS_FROM(OnlyThreads, 8);

TEST_P(OnlyThreads, FollowsNamesInEveryEvent) {
  const bool has_alloc = GetParam() >= 11;
  Java java(
      GetParam(), {"Chosen", "rename"},
      {.agent =
           std::string("event=cpu+wall+lock,onlythreads=hot*,interval=2ms,wall=5ms,total,threads") +
           (has_alloc ? ",alloc=64k" : ""),
       .flags = {"-Xcheck:jni"}});
  java.Finish();
  ExpectNearTruth(java.Profile(), java.Truth(), 0.01, 0.1);
  std::vector<std::string> files = {"app.collapsed", "app.wall.collapsed"};
  if (has_alloc) files.emplace_back("app.alloc.collapsed");
  for (const std::string& file : files) {
    const Stacks stacks = java.Profile(file);
    EXPECT_EQ(stacks.Holding("Chosen.unwanted"), 0) << file;
    EXPECT_GT(stacks.Holding(";[hot-"), 0.99 * stacks.Total()) << file;
    for (const char* thread : {"[hot-born", "[hot-itself", "[hot-by-another"})
      EXPECT_GT(stacks.Holding(thread), 0.15 * stacks.Under("Chosen.wanted")) << file << thread;
  }
  const Stacks locks = java.Profile("app.lock.collapsed");
  EXPECT_GT(locks.Under("Chosen.blockedWanted"), 1e8);
  EXPECT_EQ(locks.Under("Chosen.blockedUnwanted"), 0);
  EXPECT_THAT(java.Ledger().Warnings(), Contains(HasSubstr("matches 'hot*'")));
  EXPECT_LE(CountOf("WARNING", java.process.Out()), GetParam() == 8 ? 1 : 0);
  EXPECT_EQ(CountOf("warning", java.process.Out()), 0);
}

TEST_P(OnlyThreads, ListsEachAllocationOfOneThreadExactly) {
  if (GetParam() < 11) GTEST_SKIP();
  Launch launch{.agent = "event=alloc,alloc=0,onlythreads=hot"};
  // The sizes below are for the headers that every JDK has.
  if (GetParam() >= 27) launch.flags = {"-XX:-UseCompactObjectHeaders"};
  Java java(GetParam(), {"Chosen", "count"}, launch);
  const Stacks stacks = java.Finish().Profile();
  EXPECT_EQ(stacks.Under("Chosen.counted;Chosen$Node"), 5000 * 32);
  EXPECT_EQ(stacks.Under("Chosen.counted;long[]"), 20'000 * 44);
  EXPECT_EQ(stacks.Under("Chosen.counted;int[]"), (12 << 20) + 16);
  EXPECT_EQ(stacks.Under("Chosen.counted"), java.Truth().at("Chosen.counted"));
  EXPECT_EQ(stacks.Holding("Chosen.unwanted"), 0);
}

class VirtualThreads : public OnEachJdk {};
RUN_ON_JDKS_FROM(VirtualThreads, 21);

TEST_P(VirtualThreads, GoOnWhileAThreadThatHoldsTheirLocksIsSampled) {
  Java java(GetParam(), {"Inspected"}, {.agent = "event=alloc+lock,alloc=0,lock=1us"});
  EXPECT_GT(java.Finish().Profile().Under("Inspected.inspect"), 20'000 * 50);
}

TEST(OnlyThreadsOnAnyJdk, ChoosesTheJvmsOwnThreadsAndSaysWhenNoneMatches) {
  Java compiler(kUsualJdk, {"Puppet", "first 100"},
                {.agent = "onlythreads=C? Comp*,interval=200us"});
  compiler.Finish();
  EXPECT_GT(compiler.Profile().Holding("CompileBroker"), 0.8 * compiler.Profile().Total());
  Java none(kUsualJdk, {"Puppet", "first 50"}, {.agent = "onlythreads=mai"});
  EXPECT_THAT(none.Finish().Ledger().Warnings(), Contains(HasSubstr("none gave a sample")));
}

}  // namespace
}  // namespace candor
