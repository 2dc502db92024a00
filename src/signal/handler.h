#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>
#include <optional>
#include <span>

#include "src/record/losses.h"
#include "src/ringbuffer/ring.h"
#include "src/signal/thread_slots.h"
#include "src/walker/walker.h"

namespace candor {

// The handler of the sampling signal: turns a timer's signal into a sample in the ring, and passes
// every other signal to the handler that was there before. It must never be destroyed, nor give
// way to the default action: a late signal would end the process.
class SignalHandler {
 public:
  // Stacks are walked into scratch space, as the interrupted thread's own stack may be nearly full.
  struct Scratch {
    std::atomic<bool> taken;
    std::array<RawFrame, kMaxDepth + 1> frames;
  };
  static constexpr size_t kScratchCount = 64;

  struct Outlet {
    Ring& ring;
    Losses& losses;
  };

  // `scratch` is zeroed.
  SignalHandler(const Walker& walker, const ThreadSlots& slots, std::span<Scratch> scratch,
                Outlet cpu, Outlet wall)
      : walker_(walker), slots_(slots), scratch_(scratch), cpu_(cpu), wall_(wall) {}

  // None of these while a timer is armed. Release discards the signals under way and leaves the
  // signal as it was before, unless someone else has a use for it.
  void Install(int number);
  void Release();
  void Configure(int depth, bool with_native_frames, int64_t interval_ns);

  void ConnectCounter(size_t place, const Outlet& outlet) { counters_[place].emplace(outlet); }

  // SIGPROF, unless the process ignores it: its children would, and a handler would change that.
  int SuitableSignal() const;
  bool WasIgnored() const { return previous_[number_].sa_handler == SIG_IGN; }

  // False once something else in the process has taken the signal.
  bool IsInstalled() const;

  int Number() const { return number_; }

  // What a tick timer, a nudge or a request for a wall sample must carry in its signal.
  void* Cookie() { return this; }

  int64_t TimeSpentNs() const { return time_spent_ns_; }
  TickCheck& Ticks() { return ticks_; }

  // Since the last call, as a Budget counts it.
  int64_t TakeWallCostNs() { return wall_cost_ns_.exchange(0); }
  int64_t LastStretchedNs() const { return stretched_at_ns_; }

 private:
  static void OnSignal(int number, siginfo_t* info, void* context);
  void Respond(ThreadSlot& slot, const siginfo_t& info, void* context, SampleHeader sample);
  bool IsOurs(const siginfo_t& info, const ThreadSlot* slot) const;
  void Forward(int number, siginfo_t* info, void* context) const;
  int64_t Pace(ThreadSlot& slot, const siginfo_t& info, const void* context, int64_t now_ns);
  int64_t PaceTimer(ThreadSlot& slot, const siginfo_t& info, const void* context, int64_t now_ns);
  int64_t KeepToBudget(ThreadSlot& slot, int64_t weight_ns, bool rests);
  bool RunsJava(const ThreadSlot& slot) const;

  void TakeCount(ThreadSlot& slot, size_t place, SampleHeader sample, void* context);
  void Answer(ThreadSlot& slot, void* context) const;
  // Returns how many Java frames it has.
  int TakeSample(const Outlet& outlet, ThreadSlot& slot, SampleHeader sample, void* context,
                 bool is_late, Ring::Bytes kernel_stack = {});
  bool Write(const Outlet& outlet, SampleHeader sample, const Walk& walk, Ring::Bytes frames,
             const void* context, bool wants_native_frames, Ring::Bytes kernel_stack);

  std::atomic<int> number_{SIGPROF};
  const Walker& walker_;
  const ThreadSlots& slots_;
  const std::span<Scratch> scratch_;
  const Outlet cpu_;
  const Outlet wall_;
  std::array<std::optional<Outlet>, kMostCounters> counters_;
  int depth_ = 0;
  bool with_native_frames_ = false;
  double budget_share_ = 0;
  std::array<struct sigaction, NSIG> previous_{};
  struct sigaction installed_ {};
  std::atomic<int64_t> time_spent_ns_{0};
  std::atomic<int64_t> wall_cost_ns_{0};
  std::atomic<int64_t> stretched_at_ns_{0};
  TickCheck ticks_;
};

}  // namespace candor
