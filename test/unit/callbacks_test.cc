#include <gmock/gmock.h>

#include <thread>

#include "src/agent/errand.h"
#include "src/sources/callback_timer.h"

namespace candor {
namespace {

using namespace std::chrono_literals;

TEST(Errand, NeverRunsOnceItsAskerHasGivenUp) {
  bool has_run = false;
  Errand errand([&] { has_run = true; });
  EXPECT_THAT([&] { errand.Await(1ms); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("nothing was done")));
  errand.Run();
  EXPECT_FALSE(has_run);
}

TEST(CallbackTimer, CountsLongWorkInFullAndWaitingNot) {
  CallbackTimer timer;
  const auto work = [] {
    const int64_t end_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID) + 1'000'000;
    while (ReadClockNs(CLOCK_THREAD_CPUTIME_ID) < end_ns) continue;
  };
  const int64_t start_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  int64_t counted_ns = 0;
  for (int round = 0; round < 50; ++round) {
    counted_ns += timer.Time(work);
    counted_ns += timer.Time([] { std::this_thread::sleep_for(2ms); });
  }
  EXPECT_NEAR(counted_ns, ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - start_ns, 5e6);
}

}  // namespace
}  // namespace candor
