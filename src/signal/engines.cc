#include "src/signal/engines.h"

#include <utility>

#include "src/base/clock.h"
#include "src/signal/perf_event.h"
#include "src/signal/task_list.h"

namespace candor {
namespace {

bool IsShortage(std::error_code error) {
  return error == std::errc::too_many_files_open ||
         error == std::errc::too_many_files_open_in_system || error == std::errc::not_enough_memory;
}

}  // namespace

Engines::Engines(std::function<void(Warning)> warn) : warn_(std::move(warn)), seeds_({}, NowNs()) {}

std::string Engines::WhyNoPerfEvents() {
  const std::error_code error = CheckPerfEvents();
  if (!error) return "";
  return "'cpu' cannot run with engine=perf, as perf events are denied (" + error.message() +
         "); engine=auto would use timers";
}

void Engines::Begin(EngineChoice choice, PeriodRange periods) {
  choice_ = choice;
  periods_ = periods;
  perf_denial_ = {};
  perf_budget_ = MostPerfEvents();
  used_perf_ = used_tick_ = false;
}

void Engines::Arm(ThreadSlot& slot, const Arming& arming) {
  const bool prefers_perf = choice_ != EngineChoice::kTimer;
  const std::error_code error =
      TryArm(prefers_perf ? TimerKind::kPerf : TimerKind::kTick, slot, arming);
  if (!error || error == std::errc::no_such_process) return;
  const std::error_code second_error =
      TryArm(prefers_perf ? TimerKind::kTick : TimerKind::kPerf, slot, arming);
  if (second_error == std::errc::no_such_process) return;
  if (second_error) {
    warn_({"unsampled_threads",
           "some threads could get neither a perf event nor a timer and go unsampled (" +
               error.message() + "; " + second_error.message() + ")"});
  } else if (choice_ == EngineChoice::kTimer) {
    warn_({"other_engine",
           "some threads could get no timer (" + error.message() + ") and use perf events",
           "timer"});
  } else if (choice_ == EngineChoice::kPerf) {
    warn_({"other_engine",
           "some threads could get no perf event (" + error.message() + ") and use timers",
           "perf"});
  }
}

// Sampling our own threads finely would slow them and give them more to do, until they fall behind.
RandomPeriods Engines::DrawPeriodsFor(pid_t tid) {
  constexpr int64_t kOwnIntervalNs = 1'000'000;
  if (periods_.Mean() >= kOwnIntervalNs) return DrawPeriods();
  const std::optional<TaskList::Task> task = TaskList::Describe(tid);
  if (!task || !task->name.starts_with("candor-")) return DrawPeriods();
  return {PeriodRange::Between(kOwnIntervalNs, kOwnIntervalNs), DrawSeed()};
}

std::error_code Engines::TryArm(TimerKind kind, ThreadSlot& slot, const Arming& arming) {
  const RandomPeriods periods = DrawPeriodsFor(slot.tid);
  if (kind == TimerKind::kTick) {
    const std::error_code error = ArmTickTimer(slot, periods, arming);
    used_tick_ |= !error;
    return error;
  }
  if (perf_denial_) return perf_denial_;
  if (perf_events_ >= perf_budget_) return std::make_error_code(std::errc::too_many_files_open);
  const std::error_code error = ArmPerfEvent(slot, periods, arming);
  if (!error) {
    ++perf_events_;
    used_perf_ = true;
  } else if (!IsShortage(error) && error != std::errc::no_such_process) {
    perf_denial_ = error;
  }
  return error;
}

void Engines::Disarm(ThreadSlot& slot) {
  if (slot.timer == TimerKind::kPerf) --perf_events_;
  candor::Disarm(slot);
}

}  // namespace candor
