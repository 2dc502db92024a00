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

}  // namespace
}  // namespace candor
