#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <system_error>

#include "src/profile/warning.h"
#include "src/signal/thread_slots.h"
#include "src/signal/timers.h"

namespace candor {

enum class EngineChoice : uint8_t { kAuto, kPerf, kTimer };

// Gives each thread a perf event or a tick timer: the kind that was asked for if it can be had, and
// else the other. The caller keeps calls apart.
class Engines {
 public:
  // `warn` may be given the same warning again and again.
  explicit Engines(std::function<void(Warning)> warn);

  // Empty if this thread can have a perf event.
  static std::string WhyNoPerfEvents();

  void Begin(EngineChoice choice, PeriodRange periods);
  void Arm(ThreadSlot& slot, const Arming& arming);
  void Disarm(ThreadSlot& slot);

  RandomPeriods DrawPeriods() { return {periods_, DrawSeed()}; }

  // Since the last Begin.
  bool Used(TimerKind kind) const { return kind == TimerKind::kPerf ? used_perf_ : used_tick_; }

 private:
  uint64_t DrawSeed() { return seeds_.Below(INT64_MAX); }
  RandomPeriods DrawPeriodsFor(pid_t tid);
  std::error_code TryArm(TimerKind kind, ThreadSlot& slot, const Arming& arming);

  const std::function<void(Warning)> warn_;
  RandomPeriods seeds_;
  EngineChoice choice_ = EngineChoice::kAuto;
  PeriodRange periods_{};
  std::error_code perf_denial_;
  size_t perf_budget_ = 0;
  size_t perf_events_ = 0;
  bool used_perf_ = false;
  bool used_tick_ = false;
};

}  // namespace candor
