#include <set>

#include "test/support/java.h"

namespace candor {
namespace {

class ThreadNames : public OnEachJdk {};
RUN_ON_JDKS_FROM(ThreadNames, 8);

TEST_P(ThreadNames, AreThoseOfEachSamplesTime) {
  Java java(GetParam(), {"Renames"},
            {.agent = "event=cpu+wall,interval=1ms,wall=10ms,threads,total"});
  const Stacks stacks = java.Finish().Profile();
  for (const auto& [name, time] : java.Truth())
    EXPECT_NEAR(stacks.Holding("[" + name + " tid=") / time, 1, 0.25) << name;
  const Stacks wall = java.Profile("app.wall.collapsed");
  EXPECT_GT(wall.Holding("[born tid="), 50e6);
  EXPECT_EQ(wall.Under("[unknown_state]"), 0);
}

TEST(ThreadNamesOnAnyJdk, BecomeAPatternIfTheyNeverRepeat) {
  Java java(kUsualJdk, {"Renames", "endless"}, {.agent = "interval=500us,threads"});
  const Stacks stacks = java.Finish().Profile();
  std::set<std::string> names;
  for (const Stacks::Line& line : stacks.Lines()) names.insert(line.frames.front());
  EXPECT_LT(names.size(), 300);
  EXPECT_GT(stacks.Holding("[job-"), 1200);
  EXPECT_GT(stacks.Holding("[job-* tid="), 600);
}

}  // namespace
}  // namespace candor
