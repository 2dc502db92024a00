#pragma once

#include <jni.h>
#include <linux/perf_event.h>
#include <sys/types.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

#include "src/record/budget.h"
#include "src/signal/pacing.h"
#include "src/signal/stack_request.h"
#include "src/signal/tick_pacing.h"
#include "src/walker/walker.h"

namespace candor {

enum class TimerKind : uint8_t { kNone, kPerf, kTick };

inline constexpr size_t kMostCounters = 6;

// One of perf's counters on one thread. `is_on` serves as a ThreadSlot's `timer` does.
struct CounterSlot {
  std::atomic<int> fd{-1};  // outlasts its event
  std::atomic<bool> is_on{false};
  std::atomic<int64_t> weighed{0};  // the count that samples stand for
};

// What the handler knows of one thread.
//
// Others write the timer, the pacers and the budget only while `timer` is kNone. The
// handler raises `in_handler` and then reads `timer`; whoever disarms lowers `timer` and then waits
// for `in_handler` to fall. The TickWatcher does likewise with `is_visited` and `jni`.
struct ThreadSlot {
  std::atomic<pid_t> tid{0};  // zero: free
  std::atomic<JNIEnv*> jni{nullptr};
  std::atomic<TimerKind> timer{TimerKind::kNone};
  std::atomic<bool> in_handler{false};
  std::atomic<bool> is_chosen{false};  // a timer runs on while its thread is not

  std::atomic<int64_t> wall_ns{0};  // the weight of a wall sample that is asked for

  std::atomic<StackRequest*> request{nullptr};  // whoever takes it out owns it
  // Both outlast their events, by which a late signal is still known to be ours.
  std::atomic<int> perf_fd{-1};
  std::atomic<int> earlier_perf_fd{-1};
  std::atomic<perf_event_mmap_page*> kernel_stacks{nullptr};  // the perf event's buffer, if any
  std::array<CounterSlot, kMostCounters> counters;
  int timer_id = -1;
  PerfPacer perf_pacer;
  TickPacer tick_pacer;
  Budget budget;
  int samples_passed = 0;  // over, to keep to the budget
  int64_t rests_until_ns = 0;
  std::atomic<int64_t> carried_ns{0};        // their weight, for the next
  std::atomic<int64_t> weighed_until_ns{0};  // on its clock, by all that has been written
  std::atomic<int64_t> written_off_ns{0};    // by the ClockAudit; the pacers' clock leaves it out
  Walker::History history;                   // the handler's alone
  std::atomic<int64_t> blocked_since_ns{0};  // on its clock; each signal that arrives clears it

  // False for a Java thread that may have been past its ThreadEnd when another one added it.
  std::atomic<bool> will_be_removed{false};
  std::atomic<bool> is_visited{false};
  std::atomic<bool> is_nudged{false};
  std::atomic<int> core{-1};  // at its last tick or nudge
  std::atomic<int64_t> active_until_ns{0};
  std::atomic<int64_t> wary_until_ns{0};

  ThreadSlot* next = nullptr;
};

// Slots by thread id. Find and ForEach are lock-free and async-signal-safe; the rest need one lock
// between them.
//
// A slot is never freed and never leaves its chain, so a handler can follow the chain at any
// moment.
class ThreadSlots {
 public:
  ThreadSlot* Find(pid_t tid) const { return FindInChain(tid, tid); }

  // Free slots too.
  template <typename Visitor>
  void ForEach(Visitor visit) const {
    for (const auto& chain : chains_) {
      for (ThreadSlot* slot = chain; slot != nullptr; slot = slot->next) visit(*slot);
    }
  }

  ThreadSlot& Add(pid_t tid) {
    ThreadSlot* slot = FindInChain(tid, 0);
    if (slot == nullptr) {
      slot = new ThreadSlot;
      slot->next = chains_[ChainOf(tid)];
      chains_[ChainOf(tid)] = slot;
      ++allocated_;
    }
    slot->jni = nullptr;
    slot->history = {};
    slot->wall_ns = slot->blocked_since_ns = slot->active_until_ns = slot->wary_until_ns = 0;
    slot->will_be_removed = false;
    slot->core = -1;
    slot->perf_fd = slot->earlier_perf_fd = -1;
    for (CounterSlot& counter : slot->counters) counter.fd = -1;
    slot->tid = tid;
    return *slot;
  }

  // Afterwards nobody reads the thread's JNIEnv.
  static void Release(ThreadSlot& slot) {
    slot.jni = nullptr;
    while (slot.is_visited) std::this_thread::sleep_for(std::chrono::microseconds(50));
    slot.tid = 0;
  }

  size_t MemorySize() const { return sizeof(*this) + allocated_ * sizeof(ThreadSlot); }

 private:
  static constexpr size_t kChains = 1024;
  static size_t ChainOf(pid_t tid) { return static_cast<size_t>(tid) % kChains; }

  ThreadSlot* FindInChain(pid_t chain, pid_t owner) const {
    ThreadSlot* slot = chains_[ChainOf(chain)];
    while (slot != nullptr && slot->tid != owner) slot = slot->next;
    return slot;
  }

  std::array<std::atomic<ThreadSlot*>, kChains> chains_{};
  size_t allocated_ = 0;
};

}  // namespace candor
