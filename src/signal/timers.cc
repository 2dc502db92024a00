#include "src/signal/timers.h"

#include <fcntl.h>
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

namespace candor {
namespace {

std::error_code LastError() { return {errno, std::generic_category()}; }

bool AwaitHandler(const ThreadSlot& slot) {
  for (int attempt = 0; slot.in_handler && attempt < 1000; ++attempt) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return !slot.in_handler;
}

// Doing without perf events costs less than a wrong guess about a filter.
int OpenPerfEvent(pid_t tid, int64_t period_ns) {
  if (TryOut({{SYS_perf_event_open, {0, 1, -1, -1, PERF_FLAG_FD_CLOEXEC}},
              {SYS_fcntl, {-1, F_SETOWN_EX}},
              {SYS_fcntl, {-1, F_SETSIG, SIGPROF}},
              {SYS_fcntl, {-1, F_SETFL, O_ASYNC}},
              {SYS_ioctl, {-1, PERF_EVENT_IOC_ENABLE}},
              {SYS_ioctl, {-1, PERF_EVENT_IOC_PERIOD}},
              {SYS_ioctl, {-1, PERF_EVENT_IOC_DISABLE}}}) != Verdict::kHarmless) {
    errno = EPERM;
    return -1;
  }
  perf_event_attr attributes{};
  attributes.size = sizeof(attributes);
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_CPU_CLOCK;
  attributes.sample_period = period_ns;
  attributes.disabled = 1;
  return static_cast<int>(
      syscall(SYS_perf_event_open, &attributes, tid, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

void ClearAccounts(ThreadSlot& slot) {
  slot.samples_passed = 0;
  slot.budget = {};
  slot.carried_ns = slot.written_off_ns = 0;
  slot.is_nudged = false;
}

}  // namespace

std::error_code CheckPerfEvents() {
  const int fd = OpenPerfEvent(CurrentTid(), 1'000'000);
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
  const int fd = OpenPerfEvent(tid, std::max(first_ns - used_ns, PerfPacer::kShortestPeriodNs));
  if (fd < 0) return LastError();

  const f_owner_ex owner{F_OWNER_TID, tid};
  // The thread may have ended and left its id to another process, which the signal would kill.
  if (fcntl(fd, F_SETOWN_EX, &owner) == 0 && syscall(SYS_tgkill, getpid(), tid, 0) == 0 &&
      fcntl(fd, F_SETSIG, arming.signal) == 0 && fcntl(fd, F_SETFL, O_ASYNC) == 0) {
    slot.perf_pacer.Start(periods, draw ? draw->cpu_ns : ReadClockNs(ThreadCpuClock(tid)),
                          arming.blocks_signal);
    ClearAccounts(slot);
    slot.earlier_perf_fd = slot.perf_fd.exchange(fd);
    slot.timer = TimerKind::kPerf;
    if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) == 0) return {};
    slot.timer = TimerKind::kNone;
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
  // Closing would not stop an event that a forked child still holds.
  if (kind == TimerKind::kPerf) ioctl(slot.perf_fd, PERF_EVENT_IOC_DISABLE, 0);
  if (kind == TimerKind::kTick) syscall(SYS_timer_delete, slot.timer_id);
  // Rather leak the descriptor than let a stalled handler use its number once it is the program's.
  if (AwaitHandler(slot) && kind == TimerKind::kPerf) close(slot.perf_fd);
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
