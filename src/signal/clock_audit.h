#pragma once

#include <cstdint>

#include "src/signal/handler.h"
#include "src/signal/timers.h"

namespace candor {

// Holds a thread's samples against its CPU clock, which the kernel keeps exactly. Time that no
// sample will stand for goes into the profile without a stack, under its reason. The caller keeps
// calls apart.
class ClockAudit {
 public:
  // One thread's, from when its timer was armed.
  struct Account {
    bool is_open = false;
    TickPacer::Clocks last{};  // since which its ticks have been in step with its clock
  };

  ClockAudit(SignalHandler& handler, SignalHandler::Outlet cpu, SignalHandler::Outlet wall)
      : handler_(handler), cpu_(cpu), wall_(wall) {}

  void Begin(PeriodRange periods);

  // Right after the thread's timer is armed.
  static Account Open(ThreadSlot& slot);

  // Now and then. True if the thread works, and its ticks do not show it.
  bool Check(ThreadSlot& slot, Account& account, bool signal_is_taken);

  // Once its timer is disarmed.
  void Close(ThreadSlot& slot, Account& account, bool had_ticks, bool signal_is_taken);

  // For a thread that never got its perf event, in case it has run past its first sample.
  void CloseUnarmed(ThreadSlot& slot, const Draw& draw);

  // For a wall sample that was asked for, and that the thread will not take.
  void WriteOffWall(ThreadSlot& slot, Outcome reason);

 private:
  void Explain(ThreadSlot& slot, int64_t cpu_ns);
  void WriteOff(ThreadSlot& slot, int64_t weight_ns, Outcome reason);

  SignalHandler& handler_;
  const SignalHandler::Outlet cpu_;
  const SignalHandler::Outlet wall_;
  int64_t interval_ns_ = 0;
  int64_t tick_ns_ = 0;
  int64_t usual_lag_ns_ = 0;
};

}  // namespace candor
