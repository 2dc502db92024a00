#include "src/signal/clock_audit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/base/clock.h"
#include "src/signal/task_list.h"
#include "src/signal/thread_signals.h"

namespace candor {
namespace {

void WriteWithoutStack(const SignalHandler::Outlet& outlet, const SampleHeader& sample) {
  if (!outlet.ring.Write({BytesOf(sample)})) outlet.losses.Add(sample);
}

}  // namespace

void ClockAudit::Begin(PeriodRange periods) {
  interval_ns_ = periods.Mean();
  tick_ns_ = KernelTickNs();
  // Up to here, chance leaves a thread's samples ahead of its clock as often as behind.
  usual_lag_ns_ = periods.max_ns + 4 * std::max(tick_ns_, TickPacer::LookPeriodNs(periods));
}

ClockAudit::Account ClockAudit::Open(ThreadSlot& slot) {
  const TickPacer::Clocks now = ReadThreadClocks(slot.tid);
  slot.weighed_until_ns = now.cpu_ns;
  return {true, now};
}

bool ClockAudit::Check(ThreadSlot& slot, Account& account, bool signal_is_taken) {
  if (!account.is_open) return false;
  const int64_t cpu_ns = ReadClockNs(ThreadCpuClock(slot.tid));
  const int64_t lag_ns = cpu_ns - slot.weighed_until_ns;
  if (signal_is_taken) {
    if (lag_ns >= interval_ns_) WriteOff(slot, lag_ns, Outcome::kLostSignal);
    return false;
  }
  if (lag_ns - slot.carried_ns > usual_lag_ns_) Explain(slot, cpu_ns);

  const int64_t used_ns = cpu_ns - account.last.cpu_ns;
  if (slot.timer != TimerKind::kTick || used_ns < 16 * tick_ns_) return false;
  const TickPacer::Clocks now{cpu_ns, ReadClockNs(ThreadTickClock(slot.tid))};
  const auto excess = static_cast<double>(used_ns - (now.ticked_ns - account.last.ticked_ns));
  const double chance = std::sqrt(static_cast<double>(used_ns) * static_cast<double>(tick_ns_));
  const bool misses = std::abs(excess) > 3.9 * chance;
  if (misses || used_ns > 1000 * tick_ns_) account.last = now;
  return misses;
}

void ClockAudit::Explain(ThreadSlot& slot, int64_t cpu_ns) {
  const std::optional<TaskList::Task> task = TaskList::Describe(slot.tid);
  // The handler blocks the signal too.
  if (!task || slot.in_handler) return;
  const int64_t unseen_ns = cpu_ns - slot.weighed_until_ns - slot.carried_ns;
  if (unseen_ns > usual_lag_ns_ && task->Blocks(handler_.Number())) {
    WriteOff(slot, unseen_ns, Outcome::kLostSignal);
  } else if (unseen_ns > 4 * usual_lag_ns_ && !task->IsRunnable()) {
    // One that runs may be in a long system call, whose end will be sampled.
    WriteOff(slot, unseen_ns, Outcome::kUnsampled);
  }
}

void ClockAudit::Close(ThreadSlot& slot, Account& account, bool had_ticks, bool signal_is_taken) {
  if (!std::exchange(account.is_open, false)) return;
  const int64_t cpu_ns = ReadClockNs(ThreadCpuClock(slot.tid));
  if (cpu_ns == 0) return;
  // Threads that end before their first tick tell of themselves only here.
  if (had_ticks && slot.tid == CurrentTid())
    handler_.Ticks().Note(cpu_ns - slot.written_off_ns - slot.tick_pacer.LastTickCpuNs(), tick_ns_,
                          NowNs());
  const int64_t lag_ns = cpu_ns - slot.weighed_until_ns;
  if (signal_is_taken) {
    WriteOff(slot, lag_ns, Outcome::kLostSignal);
  } else if (lag_ns > usual_lag_ns_) {
    const bool blocks = !slot.in_handler && BlocksSignal(slot.tid, handler_.Number());
    WriteOff(slot, lag_ns, blocks ? Outcome::kLostSignal : Outcome::kUnsampled);
  } else {
    WriteOff(slot, slot.carried_ns, Outcome::kUnsampled);
  }
}

void ClockAudit::CloseUnarmed(ThreadSlot& slot, const Draw& draw) {
  const int64_t past_ns =
      ReadClockNs(ThreadCpuClock(slot.tid)) - draw.cpu_ns - draw.FirstPeriodNs();
  if (past_ns >= 0)
    WriteOff(slot, (1 + past_ns / interval_ns_) * interval_ns_, Outcome::kUnsampled);
}

// As so many samples as were missed, since the ledger counts those.
void ClockAudit::WriteOff(ThreadSlot& slot, int64_t weight_ns, Outcome reason) {
  if (weight_ns <= 0) return;
  slot.weighed_until_ns += weight_ns;
  slot.written_off_ns += weight_ns;
  if (!slot.is_chosen) return;
  constexpr int64_t kMostSamples = 1000;
  // A timer would have given one for each tick at most.
  const int64_t each_ns = slot.perf_fd < 0 ? std::max(interval_ns_, tick_ns_) : interval_ns_;
  for (int64_t left = std::clamp<int64_t>(weight_ns / each_ns, 1, kMostSamples); left > 0; --left) {
    const int64_t part_ns = weight_ns / left;
    weight_ns -= part_ns;
    WriteWithoutStack(cpu_,
                      {.time_ns = NowNs(), .weight = part_ns, .tid = slot.tid, .outcome = reason});
  }
}

void ClockAudit::WriteOffWall(ThreadSlot& slot, Outcome reason) {
  if (const int64_t weight_ns = slot.wall_ns.exchange(0); weight_ns > 0)
    WriteWithoutStack(
        wall_, {.time_ns = NowNs(), .weight = weight_ns, .tid = slot.tid, .outcome = reason});
}

}  // namespace candor
