#include "src/signal/tick_watcher.h"

#include <pthread.h>
#include <sched.h>

#include <chrono>
#include <system_error>

#include "src/base/clock.h"
#include "src/base/seccomp.h"
#include "src/record/budget.h"
#include "src/signal/task_list.h"
#include "src/signal/thread_signals.h"

namespace candor {
namespace {

constexpr int64_t kWaryForNs = 60'000'000'000;
constexpr int64_t kActiveForNs = 1'000'000'000;

// From Linux 6.12, a thread that asks for short slices gets a core as soon as it wakes.
void AskForShortSlices() {
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime_ns, deadline_ns, period_ns;
  } attributes{};
  if (TryOut({{SYS_sched_getattr, {0, 0, sizeof(attributes)}}, {SYS_sched_setattr}}) !=
          Verdict::kHarmless ||
      syscall(SYS_sched_getattr, 0, &attributes, sizeof(attributes), 0) != 0) {
    return;
  }
  attributes.runtime_ns = 100'000;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void MoveToCore(int core) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  sched_setaffinity(0, sizeof(cores), &cores);
}

bool IsOnCore(pid_t tid) {
  const int64_t before_ns = ReadClockNs(ThreadCpuClock(tid));
  return ReadClockNs(ThreadCpuClock(tid)) != before_ns;
}

bool Sleeps(pid_t tid) {
  if (IsOnCore(tid)) return false;
  try {
    const std::optional<TaskList::Task> task = TaskList::Describe(tid);
    return !task || !task->IsRunnable();
  } catch (const std::bad_alloc&) {
    return true;
  }
}

}  // namespace

void TickWatcher::StartIfNeeded(const PeriodRange& periods) {
  if (is_running_ || !walker_.HasTables() || !handler_.Ticks().TicksMislead(NowNs())) return;
  Stop();
  is_running_ = true;
  try {
    thread_ = std::thread([this, periods] { Run(TickPacer::LookPeriodNs(periods)); });
  } catch (const std::system_error&) {
    is_running_ = false;
  }
}

void TickWatcher::Stop() {
  {
    const std::lock_guard lock(mutex_);
    is_running_ = false;
  }
  stopping_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void TickWatcher::Run(int64_t period_ns) {
  pthread_setname_np(pthread_self(), "candor-watch");
  AskForShortSlices();
  const bool can_move =
      TryOut({{SYS_sched_setaffinity, {0, sizeof(cpu_set_t)}}}) == Verdict::kHarmless;
  // A wide range, as the threads that it preempts fall in step with its last look.
  RandomPeriods periods({period_ns / 8, period_ns * 15 / 8}, NowNs());
  Budget budget;
  const int64_t earlier_cpu_ns = cpu_time_ns_;
  for (int core = -1;;) {
    const int64_t rest_ns = periods.Next() * budget.Stretch();
    if (std::unique_lock lock(mutex_);
        stopping_.wait_for(lock, std::chrono::nanoseconds(rest_ns), [&] { return !is_running_; })) {
      return;
    }
    const int64_t now_ns = NowNs();
    if (!handler_.Ticks().TicksMislead(now_ns) || !handler_.IsInstalled()) break;
    int64_t candidates = 0;
    int next_core = core;
    slots_.ForEach([&](ThreadSlot& slot) {
      if (slot.timer != TimerKind::kTick || !slot.is_chosen || !slot.will_be_removed) return;
      slot.is_visited = true;
      if (Visit(slot, now_ns) && periods.Below(++candidates) == 0) next_core = slot.core;
      slot.is_visited = false;
    });
    if (can_move && next_core != core) MoveToCore(core = next_core);

    const int64_t cpu_ns = earlier_cpu_ns + ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
    budget.Spend(cpu_ns - cpu_time_ns_.exchange(cpu_ns));
    budget.Earn(rest_ns, Budget::kUsualShare);
  }
  is_running_ = false;
}

bool TickWatcher::Visit(ThreadSlot& slot, int64_t now_ns) {
  JNIEnv* const jni = slot.jni;
  const pid_t tid = slot.tid;
  if (jni == nullptr) return false;
  const bool is_wary = now_ns < slot.wary_until_ns;
  if (walker_.RunsNative(jni)) {
    if (is_wary || Sleeps(tid)) slot.wary_until_ns = now_ns + kWaryForNs;
  } else if (walker_.RunsJava(jni)) {
    slot.active_until_ns = now_ns + kActiveForNs;
    if (!slot.is_nudged && !(is_wary && (IsOnCore(tid) || !walker_.RunsJava(jni)))) {
      slot.is_nudged = true;
      QueueSignal(tid, handler_.Number(), handler_.Cookie());
    }
  }
  return is_wary && now_ns < slot.active_until_ns && slot.core >= 0;
}

}  // namespace candor
