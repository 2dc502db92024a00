#pragma once

#include <array>
#include <optional>
#include <system_error>

#include "src/signal/handler.h"
#include "src/signal/perf_event.h"

namespace candor {

// Keeps perf's counters on threads, each of which signals its thread now and then. The caller keeps
// calls apart.
class Counters {
 public:
  struct Wanted {
    PerfCounter counter;
    int64_t interval;
    SignalHandler::Outlet outlet;
  };
  using Choice = std::array<std::optional<Wanted>, kMostCounters>;  // by their places in a slot

  // Why this thread cannot have that counter, if so.
  static std::error_code Check(PerfCounter counter);

  void Begin(const Choice& choice, SignalHandler& handler);
  bool AreWanted() const;

  // Leaves those alone that the thread has. Returns why it could not get one, if so.
  std::error_code Arm(ThreadSlot& slot, int signal);

  // What has been counted since the last sample is written without a stack.
  void Disarm(ThreadSlot& slot);

 private:
  int64_t DrawPeriod(int64_t interval);

  Choice choice_;
  RandomPeriods dice_;
  size_t room_ = 0;  // for more events
};

}  // namespace candor
