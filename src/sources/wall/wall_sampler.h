#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "src/signal/cpu_sampler.h"

namespace candor {

// Samples every Java thread at each tick of the wall clock, running or not.
//
// Only a thread that is running Java code is signalled. Any other has left a frame anchor, and its
// stack is read from outside, so a sleep, select or connect under way is not interrupted. One that
// has not run since its last sample is not read again. Ticks come later while they cost too much.
//
// Thread-safe, and never calls the JVM.
class WallSampler {
 public:
  WallSampler(const Walker& walker, CpuSampler& signals, Ring& ring, Losses& losses)
      : walker_(walker), signals_(signals), ring_(ring), losses_(losses) {}

  // `signals` must be started, and the walker must have its tables.
  void Start(int64_t interval_ns, int depth);
  void Stop();

  // A thread removes itself, and its stack is safe to read until then.
  void AddThread(pid_t tid, JNIEnv* jni);
  void RemoveThread(pid_t tid);

  // Until the next Start, such threads get no samples here.
  static bool IsFrozenAndStill(Outcome outcome, ThreadState state) {
    return outcome == Outcome::kFrozen && state != ThreadState::kRunning;
  }
  void LeaveFrozenToOthers() { leaves_frozen_ = true; }

  int64_t CpuTimeNs() const { return cpu_time_ns_; }
  int64_t LastStretchedNs() const { return stretched_at_ns_; }

 private:
  struct Watched {
    pid_t tid;
    JNIEnv* jni;
    uintptr_t identity;
    int64_t weighed_until_ns;
    int64_t cpu_ns = 0;
    uint32_t labels = 0;
    bool was_waiting = false;  // when it was last read
    bool is_sleepy = false;
    int contrary_looks = 0;  // in a row: idle ones, or if it is sleepy, busy ones
  };

  std::vector<Watched>::iterator From(pid_t tid);
  void Run(int64_t interval_ns);
  bool IsDue(const Watched& thread) const;
  bool Visit(Watched& thread);  // false if it is gone
  void Read(Watched& thread);
  void Repeat(Watched& thread);

  const Walker& walker_;
  CpuSampler& signals_;
  Ring& ring_;
  Losses& losses_;
  std::atomic<int64_t> cpu_time_ns_{0};
  std::atomic<int64_t> stretched_at_ns_{0};
  std::atomic<bool> leaves_frozen_{false};
  std::thread ticker_;

  std::mutex mutex_;
  std::condition_variable stopping_;
  bool is_started_ = false;
  int64_t tick_ns_ = 0;  // the time of the last
  size_t ticks_ = 0;
  int64_t cost_ns_ = 0;           // of this tick, as a Budget counts it
  std::vector<Watched> threads_;  // by tid, and side by side, as each tick goes through them all
  std::vector<RawFrame> frames_;
};

}  // namespace candor
