#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "src/signal/handler.h"

namespace candor {

// While the kernel's ticks mislead, wakes at random moments and nudges each thread that has a tick
// timer and is running Java code; see tick_pacing.h. A timer that did so by itself would also wake
// the threads that have gone to sleep, and end their system calls with EINTR.
//
// A nudge takes microseconds to reach another core. So a thread that has been seen asleep in native
// code, where EINTR would show, is nudged only while it is off its core, and the watcher moves to
// the cores of such threads to catch them there.
//
// One thread at a time may call it. It takes no lock that the program's threads need.
class TickWatcher {
 public:
  TickWatcher(const Walker& walker, const ThreadSlots& slots, SignalHandler& handler)
      : walker_(walker), slots_(slots), handler_(handler) {}

  // For calling often. It ends by itself once the ticks have been fair for a while.
  void StartIfNeeded(const PeriodRange& periods);
  void Stop();
  bool IsRunning() const { return is_running_; }

  int64_t CpuTimeNs() const { return cpu_time_ns_; }

 private:
  void Run(int64_t period_ns);
  bool Visit(ThreadSlot& slot, int64_t now_ns);  // true if it can be caught only on its own core

  const Walker& walker_;
  const ThreadSlots& slots_;
  SignalHandler& handler_;
  std::atomic<int64_t> cpu_time_ns_{0};
  std::atomic<bool> is_running_{false};
  std::thread thread_;
  std::mutex mutex_;
  std::condition_variable stopping_;
};

}  // namespace candor
