#include "src/signal/timers.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>

#include "src/base/clock.h"
#include "src/base/seccomp.h"
#include "src/signal/perf_event.h"

namespace candor {
namespace {

std::error_code LastError() { return {errno, std::generic_category()}; }

constexpr PerfCounter kCpuClock{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK};

void ClearAccounts(ThreadSlot& slot) {
  slot.samples_passed = 0;
  slot.budget = {};
  slot.carried_ns = slot.written_off_ns = 0;
  slot.is_nudged = false;
}

}  // namespace

bool AwaitHandler(const ThreadSlot& slot) {
  for (int attempt = 0; slot.in_handler && attempt < 1000; ++attempt) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return !slot.in_handler;
}

std::error_code CheckPerfEvents() {
  const int fd = OpenPerfEvent(kCpuClock, CurrentTid(), 1'000'000);
  if (fd < 0) return LastError();
  close(fd);
  return {};
}

std::error_code ArmPerfEvent(ThreadSlot& slot, RandomPeriods periods, const Arming& arming) {
  const pid_t tid = slot.tid;
  // The period is needed to open the event, but the clock must be read after that slow call.
  const std::optional<Draw>& draw = arming.draw;
  if (draw) periods = draw->periods;
  const int64_t first_ns = slot.perf_pacer.Start(periods, 0, arming.blocks_signal);
  const int64_t used_ns = draw ? ReadClockNs(ThreadCpuClock(tid)) - draw->cpu_ns : 0;
  const int fd =
      OpenPerfEvent(kCpuClock, tid, std::max(first_ns - used_ns, PerfPacer::kShortestPeriodNs),
                    arming.wants_kernel_stacks);
  if (fd < 0) return LastError();

  if (DirectSignals(fd, tid, arming.signal)) {
    slot.perf_pacer.Start(periods, draw ? draw->cpu_ns : ReadClockNs(ThreadCpuClock(tid)),
                          arming.blocks_signal);
    ClearAccounts(slot);
    slot.earlier_perf_fd = slot.perf_fd.exchange(fd);
    if (arming.wants_kernel_stacks) slot.kernel_stacks = MapKernelStacks(fd);
    slot.timer = TimerKind::kPerf;
    if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) == 0) return {};
    const std::error_code error = LastError();
    Disarm(slot);
    return error;
  }
  const std::error_code error = LastError();
  close(fd);
  return error;
}

// By raw system calls: older libcs keep these in librt.
std::error_code ArmTickTimer(ThreadSlot& slot, RandomPeriods periods, const Arming& arming) {
  if (TryOut({{SYS_timer_create, {ThreadCpuClock(1), 1}},
              {SYS_timer_settime, {-1}},
              {SYS_timer_delete, {-1}},
              {SYS_rt_sigpending}}) == Verdict::kFatal) {
    return std::make_error_code(std::errc::operation_not_permitted);
  }
  const clockid_t clock = ThreadCpuClock(slot.tid);
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = arming.signal;
  event.sigev_value.sival_ptr = arming.cookie;
  event._sigev_un._tid = slot.tid;
  if (syscall(SYS_timer_create, clock, &event, &slot.timer_id) != 0) {
    return errno == EINVAL ? std::make_error_code(std::errc::no_such_process) : LastError();
  }

  slot.tick_pacer.Start(periods, KernelTickNs(), ReadThreadClocks(slot.tid), arming.expects_nudges);
  ClearAccounts(slot);
  slot.timer = TimerKind::kTick;
  constexpr timespec kAlwaysDue{0, 10'000};
  const itimerspec schedule{kAlwaysDue, kAlwaysDue};
  if (syscall(SYS_timer_settime, slot.timer_id, 0, &schedule, nullptr) == 0) return {};
  const std::error_code error = LastError();
  Disarm(slot);
  return error;
}

void Disarm(ThreadSlot& slot) {
  const TimerKind kind = slot.timer.exchange(TimerKind::kNone);
  perf_event_mmap_page* const buffer = slot.kernel_stacks.exchange(nullptr);
  // Closing would not stop an event that a forked child still holds.
  if (kind == TimerKind::kPerf) ioctl(slot.perf_fd, PERF_EVENT_IOC_DISABLE, 0);
  if (kind == TimerKind::kTick) syscall(SYS_timer_delete, slot.timer_id);
  // Rather leak the descriptor than let a stalled handler use its number once it is the program's.
  if (!AwaitHandler(slot) || kind != TimerKind::kPerf) return;
  if (buffer != nullptr) UnmapKernelStacks(buffer);
  close(slot.perf_fd);
}

TickPacer::Clocks ReadThreadClocks(pid_t tid) {
  return {ReadClockNs(ThreadCpuClock(tid)), ReadClockNs(ThreadTickClock(tid))};
}

int64_t KernelTickNs() {
  timespec resolution{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
  return resolution.tv_nsec;
}

}  // namespace candor
