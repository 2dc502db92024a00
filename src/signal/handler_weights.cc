// How a SignalHandler weighs its CPU samples.

#include <linux/perf_event.h>
#include <sched.h>
#include <sys/ioctl.h>

#include "src/arch/arch.h"
#include "src/base/clock.h"
#include "src/signal/handler.h"
#include "src/walker/memory.h"

namespace candor {
namespace {

bool IsPending(int number) {
  uint64_t pending = 0;
  syscall(SYS_rt_sigpending, &pending, sizeof(pending));
  return ((pending >> (number - 1)) & 1) != 0;
}

bool EndsSystemCall(const void* context) {
  Memory memory;
  return arch::Registers(context).EndsSystemCall(
      [&](uintptr_t pc) { return memory.Read<uint32_t>(pc); });
}

int64_t PacedClockNs(const ThreadSlot& slot) {
  return ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - slot.written_off_ns;
}

}  // namespace

int64_t SignalHandler::Pace(ThreadSlot& slot, const siginfo_t& info, const void* context,
                            int64_t now_ns) {
  if (info.si_code == SI_TIMER || info.si_code == SI_QUEUE)
    return slot.timer == TimerKind::kTick ? PaceTimer(slot, info, context, now_ns) : 0;
  if (slot.timer != TimerKind::kPerf) return 0;
  const bool ends_system_call = EndsSystemCall(context);
  PerfPacer& pacer = slot.perf_pacer;
  PerfPacer::Step step = pacer.WantsClock(now_ns) || ends_system_call
                             ? pacer.OnSignal(PacedClockNs(slot), ends_system_call)
                             : pacer.OnSignal();
  // Never PERF_EVENT_IOC_REFRESH, which freezes Linux 6.16 and 6.17.
  if (step.new_period_ns != 0) ioctl(slot.perf_fd, PERF_EVENT_IOC_PERIOD, &step.new_period_ns);
  return step.weight_ns;
}

int64_t SignalHandler::PaceTimer(ThreadSlot& slot, const siginfo_t& info, const void* context,
                                 int64_t now_ns) {
  const bool is_nudged = slot.is_nudged.exchange(false);
  if (ticks_.TicksMislead(now_ns)) slot.core = sched_getcpu();
  // With a tick beside it, a nudge found the thread where that tick had stopped it.
  if (info.si_code == SI_QUEUE)
    return is_nudged && !IsPending(number_) ? slot.tick_pacer.OnNudge(PacedClockNs(slot)) : 0;

  const bool runs_java = RunsJava(slot);
  if (runs_java) slot.will_be_removed = true;
  const TickPacer::Step step = slot.tick_pacer.OnTick(
      {PacedClockNs(slot), ReadClockNs(ThreadTickClock(0))}, runs_java, EndsSystemCall(context));
  ticks_.Note(step.excess_ns, slot.tick_pacer.TickNs(), now_ns);
  return step.weight_ns;
}

bool SignalHandler::RunsJava(const ThreadSlot& slot) const {
  JNIEnv* const jni = slot.jni;
  return jni != nullptr && walker_.HasTables() && walker_.RunsJava(jni);
}

// What is passed over goes to the next sample.
int64_t SignalHandler::KeepToBudget(ThreadSlot& slot, int64_t weight_ns, bool rests) {
  if (weight_ns <= 0) return 0;
  slot.budget.Earn(weight_ns, budget_share_);
  const bool is_stretched = ++slot.samples_passed < slot.budget.Stretch();
  if (is_stretched || rests) {
    slot.carried_ns += weight_ns;
    if (is_stretched) stretched_at_ns_ = NowNs();
    return 0;
  }
  slot.samples_passed = 0;
  weight_ns += slot.carried_ns.exchange(0);
  slot.weighed_until_ns += weight_ns;
  return weight_ns;
}

}  // namespace candor
