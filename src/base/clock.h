#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>

// Clocks and thread ids. All async-signal-safe.
namespace candor {

// Zero if the clock does not exist, as for a thread that has ended.
inline int64_t ReadClockNs(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

inline int64_t NowNs() { return ReadClockNs(CLOCK_MONOTONIC); }

// The kernel's encoding of a thread's scheduler clock; libc offers it for a pthread_t only.
inline clockid_t ThreadCpuClock(pid_t tid) {
  return static_cast<clockid_t>((~static_cast<uint32_t>(tid) << 3) | 6);
}

// The same for its user and system time, which grow by whole ticks.
inline clockid_t ThreadTickClock(pid_t tid) { return ThreadCpuClock(tid) & ~2; }

inline pid_t CurrentTid() { return static_cast<pid_t>(syscall(SYS_gettid)); }

}  // namespace candor
