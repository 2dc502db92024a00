#include "src/signal/thread_signals.h"

#include <pthread.h>
#include <sys/utsname.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>

#include "src/base/clock.h"
#include "src/base/seccomp.h"
#include "src/signal/task_list.h"

namespace candor {

bool MayQueueSignals() {
  return TryOut({{SYS_rt_tgsigqueueinfo, {getpid(), 0, SIGPROF}}}) != Verdict::kFatal;
}

bool QueueSignal(pid_t tid, int signal, void* cookie) {
  static const pid_t pid = getpid();
  siginfo_t info{};
  info.si_signo = signal;
  info.si_code = SI_QUEUE;
  info.si_value.sival_ptr = cookie;
  return syscall(SYS_rt_tgsigqueueinfo, pid, tid, signal, &info) == 0;
}

bool BlocksSignal(pid_t tid, int signal) {
  if (tid != CurrentTid()) {
    const auto task = TaskList::Describe(tid);
    return task && task->Blocks(signal);
  }
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigismember(&blocked, signal) == 1;
}

// A thread can be preempted in either, so it must also be seen to work with the signal waiting.
bool BlocksSignalForGood(ThreadSlot& slot, int signal) {
  constexpr int64_t kLongerThanAMomentNs = 500'000;
  const int64_t cpu_ns = ReadClockNs(ThreadCpuClock(slot.tid));
  if (slot.in_handler || !BlocksSignal(slot.tid, signal)) return false;
  int64_t since_ns = 0;
  return !slot.blocked_since_ns.compare_exchange_strong(since_ns, cpu_ns) &&
         cpu_ns - since_ns > kLongerThanAMomentNs;
}

void AwaitTurnOfEach(const std::vector<pid_t>& tids) {
  constexpr int64_t kTurnNs = 200'000;
  constexpr int64_t kPatienceNs = 100'000'000;
  const int64_t deadline_ns = NowNs() + kPatienceNs;
  std::map<pid_t, int64_t> cpu_ns;
  for (const pid_t tid : tids) {
    if (tid != CurrentTid()) cpu_ns[tid] = ReadClockNs(ThreadCpuClock(tid));
  }
  while (!cpu_ns.empty() && NowNs() < deadline_ns) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    std::erase_if(cpu_ns, [](const std::pair<const pid_t, int64_t>& entry) {
      const auto [tid, before_ns] = entry;
      return ReadClockNs(ThreadCpuClock(tid)) - before_ns > kTurnNs || !TaskList::IsRunnable(tid);
    });
  }
}

// Before Linux 4.19 a signal makes fork start over, so a large process would never get through it.
void ShieldForkFromSignals() {
  static thread_local sigset_t earlier;
  static std::once_flag once;
  std::call_once(once, [] {
    utsname system{};
    if (uname(&system) != 0 || strverscmp(system.release, "4.19") >= 0) return;
    const auto block = [] {
      sigset_t ours;
      sigemptyset(&ours);
      sigaddset(&ours, SIGPROF);
      sigaddset(&ours, SIGVTALRM);
      pthread_sigmask(SIG_BLOCK, &ours, &earlier);
    };
    const auto restore = [] { pthread_sigmask(SIG_SETMASK, &earlier, nullptr); };
    pthread_atfork(block, restore, restore);
  });
}

}  // namespace candor
