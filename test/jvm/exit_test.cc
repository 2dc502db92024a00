#include <chrono>

#include "test/support/java.h"

namespace candor {
namespace {

class ExitThatAwaitsCallbacks : public OnEachJdk {};
RUN_ON_JDKS_FROM(ExitThatAwaitsCallbacks, 26);

// The JVM gives up such a wait after a minute.
TEST_P(ExitThatAwaitsCallbacks, DoesNotHangWhileDaemonThreadsAllocate) {
  for (int round = 0; round < 4; ++round) {
    for (const char* ending : {"return", "exit", "halt"}) {
      const auto start = std::chrono::steady_clock::now();
      Java java(GetParam(), {"Leaving", ending},
                {.agent = "event=alloc,alloc=4k", .flags = {"-Xmx32m", "-Xmn2m"}});
      EXPECT_GT(java.Finish().Profile().Under("Leaving.allocate"), 0) << ending;
      ASSERT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(55)) << ending;
    }
  }
}

class ExitUnderZgc : public OnEachJdk {};
RUN_ON_JDKS_FROM(ExitUnderZgc, 17);

// The collector stops before VMDeath. The heap then fills, and the Java code that leads to a heap
// dump would stall for good.
TEST_P(ExitUnderZgc, WritesAllWhileTheCollectorRunsAndAfterShutdownHooks) {
  for (const std::string ending : {"return", "exit", "halt"}) {
    Java java(GetParam(), {"Leaving", ending, "hook"},
              {.agent = "event=alloc,alloc=64k,heap=dump", .flags = {"-Xmx64m", "-XX:+UseZGC"}});
    const Stacks stacks = java.Finish().Profile();
    EXPECT_GT(stacks.Under("Leaving.allocate"), 0) << ending;
    EXPECT_EQ(stacks.Under("Leaving.tidyUp") > 0, ending != "halt") << ending;
    EXPECT_THAT(java.process.Err(), testing::HasSubstr(".hprof")) << ending;
    EXPECT_EQ(java.process.Out(), "") << ending;
  }
}

}  // namespace
}  // namespace candor
