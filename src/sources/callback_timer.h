#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "src/base/clock.h"

namespace candor {

// Times callbacks on threads that may hold a lock of the program's.
//
// Reading a thread's CPU clock invites the scheduler to switch threads, so the wall clock stands in
// while callbacks are brief. One that seems long may have been preempted, and counts as brief; but
// the next ones get the CPU clock, for as long as it shows that some really are long.
class CallbackTimer {
 public:
  // The CPU time that `callback` took.
  template <typename Callback>
  int64_t Time(Callback&& callback) {
    const bool is_exact = exact_timings_left_ > 0;
    const clockid_t clock = is_exact ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    const int64_t start_ns = ReadClockNs(clock);
    callback();
    const int64_t took_ns = ReadClockNs(clock) - start_ns;
    if (took_ns > kBriefNs) {
      exact_timings_left_ = kExactTimings;
    } else if (is_exact) {
      --exact_timings_left_;
    }
    return is_exact ? took_ns : std::min(took_ns, kBriefNs);
  }

 private:
  static constexpr int64_t kBriefNs = 100'000;
  static constexpr int kExactTimings = 256;

  std::atomic<int> exact_timings_left_{0};
};

}  // namespace candor
