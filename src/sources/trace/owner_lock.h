#pragma once

#include <sched.h>

#include <atomic>

namespace candor {

// A lock that one thread takes millions of times a second, and others seldom. An atomic exchange
// would be a fifth of the cost of a traced call. So the owner only stores and loads, and a visitor
// has the kernel put a barrier between those two, on every core.
class OwnerLock {
 public:
  // Before any use. Where the kernel refuses, the owner has a barrier of its own.
  static void Prepare();

  // NOLINTBEGIN(readability-identifier-naming): for std::lock_guard
  void lock() {
    for (;;) {
      is_in_use_.store(true, std::memory_order_relaxed);
      has_kernel_barrier.load(std::memory_order_relaxed)
          ? std::atomic_signal_fence(std::memory_order_seq_cst)
          : std::atomic_thread_fence(std::memory_order_seq_cst);
      if (!is_wanted_.load(std::memory_order_acquire)) return;
      unlock();
      while (is_wanted_.load(std::memory_order_acquire)) sched_yield();
    }
  }
  void unlock() { is_in_use_.store(false, std::memory_order_release); }
  // NOLINTEND(readability-identifier-naming)

  // One visitor at a time asks for any number of locks, makes one barrier, and then has each lock
  // from when it is free until it leaves.
  void Ask() { is_wanted_ = true; }
  static void Barrier();
  bool IsFree() const { return !is_in_use_.load(std::memory_order_acquire); }
  void Leave() { is_wanted_.store(false, std::memory_order_release); }

 private:
  static inline std::atomic<bool> has_kernel_barrier{false};

  std::atomic<bool> is_in_use_{false};
  std::atomic<bool> is_wanted_{false};
};

}  // namespace candor
