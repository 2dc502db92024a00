#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "src/record/notices.h"
#include "src/record/zeroed_pages.h"
#include "src/signal/clock_audit.h"
#include "src/signal/counters.h"
#include "src/signal/engines.h"
#include "src/signal/handler.h"
#include "src/signal/task_list.h"
#include "src/signal/thread_filter.h"
#include "src/signal/thread_storm.h"
#include "src/signal/tick_watcher.h"

namespace candor {

// Knows every thread of the process while it is started, and has Engines keep a CPU timer on each.
// Thread-safe, and never calls the JVM. Like its handler, it must never be destroyed.
class CpuSampler {
 public:
  struct Settings {
    PeriodRange periods;
    int depth;
    bool with_native_frames;
    EngineChoice engine;
    bool times_cpu;       // without it, there are only the wall samples that are asked for
    ThreadFilter filter;  // for the threads that a scan finds
    bool with_kernel_frames = false;
    Counters::Choice counters{};
  };
  struct Listener {
    std::function<void(ThreadNotice)> thread;
    std::function<void(const Warning&)> warning;  // each at most once for each Start
  };

  CpuSampler(const Walker& walker, SignalHandler::Outlet cpu, SignalHandler::Outlet wall,
             Listener listener);

  // Add the Java threads next and scan only then, or they would briefly count as native ones.
  void Start(const Settings& settings);
  void Stop();

  // For another profiler that takes SIGPROF only if it has no handler. The first is for after Stop.
  // The second moves to SIGVTALRM for good, at any time.
  void ReleaseSignal();
  void YieldSigprof();

  // `jni` must stay valid until the thread is removed, which it does itself.
  void AddJavaThread(pid_t tid, JNIEnv* jni, bool is_chosen);
  void ChooseJavaThread(pid_t tid, bool is_chosen);
  void RemoveJavaThread(pid_t tid);

  // Finds the threads that no JVMTI event announces. Scan is for now; ScanIfDue is for calling
  // often, and also keeps the threads' accounts.
  void Scan();
  void ScanIfDue();

  // Signals a thread for a sample of this weight, or counts that as lost. False if the weight is
  // still the caller's, as when the thread has left Java code by now.
  bool RequestWallSample(pid_t tid, int64_t weight_ns);

  // What those samples have cost since the last call, as a Budget counts it.
  int64_t TakeWallCostNs() { return handler_.TakeWallCostNs(); }

  // Signals a thread that runs Java code. Returns the slot where the request then lies, or null.
  ThreadSlot* RequestStack(StackRequest& request);

  // When a thread last passed over a CPU sample to keep to its Budget; zero if never.
  int64_t LastStretchedNs() const { return handler_.LastStretchedNs(); }

  // Since the last Start.
  bool Used(TimerKind kind) const;

  int64_t HandlerTimeNs() const {
    return handler_.TimeSpentNs() + watcher_.CpuTimeNs() + storm_.CpuTimeNs();
  }
  size_t MemorySize() const;

 private:
  struct Thread {
    int64_t EarliestSampleNs() const { return added_ns + draw->FirstPeriodNs(); }

    ThreadSlot* slot;
    bool name_settled = false;
    uintptr_t identity = 0;  // of a Java thread that another one added
    ClockAudit::Account account{};
    int64_t added_ns = 0;
    std::optional<Draw> draw{};  // while its perf event is postponed
  };

  template <typename Action>
  void WhileStarted(Action action);
  void NoticeTakeover();
  void AwaitWallSamples();
  void GiveSigprofBack();
  void Audit();
  void StartWatcherIfNeeded();
  void ScanLocked();
  void Discover(pid_t tid);
  Thread& Track(pid_t tid);
  void Forget(pid_t tid);
  bool Postpone(Thread& thread);
  void ArmPostponed();
  std::optional<Draw> TakeDraw(Thread& thread);
  void Arm(Thread& thread, bool blocks_signal);
  void ArmCounters(ThreadSlot& slot);
  void Disarm(Thread& thread);
  void QueueWarning(const Warning& warning);

  const Walker& walker_;
  const Listener listener_;
  ThreadSlots slots_;
  ZeroedPages scratch_;
  SignalHandler handler_;

  mutable std::mutex mutex_;
  Engines engines_;
  Counters counters_;
  ClockAudit audit_;
  TickWatcher watcher_;
  ThreadStorm storm_;
  std::unordered_map<pid_t, Thread> threads_;
  std::vector<Warning> unsent_warnings_;
  bool has_yielded_sigprof_ = false;

  // Lasts from Start to Stop.
  struct Run {
    Settings settings;
    bool may_queue_signals;
    TaskList tasks{};
    int64_t last_check_ns = INT64_MAX;  // until the first scan
    int64_t last_scan_ns = 0;
    int64_t last_audit_ns = 0;
    bool names_pending = false;
    bool signal_is_taken = false;
    std::vector<Warning> warnings{};
  };
  std::optional<Run> run_;
};

}  // namespace candor
