#pragma once

#include <cstdint>
#include <optional>
#include <system_error>

#include "src/signal/thread_slots.h"

// The two ways to have the kernel send a signal to one thread as it uses CPU time. The caller keeps
// calls for one slot apart.
namespace candor {

// A thread's periods, drawn ahead of its perf event. They count from `cpu_ns` on its clock.
struct Draw {
  int64_t FirstPeriodNs() const { return PerfPacer().Start(periods, 0, false); }

  RandomPeriods periods;
  int64_t cpu_ns = 0;
};

struct Arming {
  int signal;
  void* cookie;
  bool blocks_signal;
  bool expects_nudges;
  std::optional<Draw> draw;
  bool wants_kernel_stacks = false;
};

// Counts kernel time too or fails: counting user time alone would give a wrong picture.
std::error_code ArmPerfEvent(ThreadSlot& slot, RandomPeriods periods, const Arming& arming);
std::error_code CheckPerfEvents();

std::error_code ArmTickTimer(ThreadSlot& slot, RandomPeriods periods, const Arming& arming);

// Afterwards the slot yields no sample. Waits, briefly, for a handler that is taking one.
void Disarm(ThreadSlot& slot);

// False if the handler is still at work on that thread after a fifth of a second.
bool AwaitHandler(const ThreadSlot& slot);

int64_t KernelTickNs();
TickPacer::Clocks ReadThreadClocks(pid_t tid);

}  // namespace candor
