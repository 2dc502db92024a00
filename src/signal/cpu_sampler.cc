#include "src/signal/cpu_sampler.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "src/base/clock.h"
#include "src/signal/thread_signals.h"

namespace candor {
namespace {

constexpr int64_t kCheckEveryNs = 50'000'000;
constexpr int64_t kScanEveryNs = 1'000'000'000;

}  // namespace

CpuSampler::CpuSampler(const Walker& walker, SignalHandler::Outlet cpu, SignalHandler::Outlet wall,
                       Listener listener)
    : walker_(walker),
      listener_(std::move(listener)),
      scratch_(sizeof(SignalHandler::Scratch) * SignalHandler::kScratchCount),
      handler_(walker, slots_,
               {reinterpret_cast<SignalHandler::Scratch*>(scratch_.Bytes().data()),
                SignalHandler::kScratchCount},
               cpu, wall),
      engines_([this](const Warning& warning) { QueueWarning(warning); }),
      audit_(handler_, cpu, wall),
      watcher_(walker, slots_, handler_),
      storm_([this] { ArmPostponed(); }) {}

// Warnings go out after the lock, which threads need to start: the log may block.
template <typename Action>
void CpuSampler::WhileStarted(Action action) {
  std::vector<Warning> warnings;
  {
    const std::lock_guard lock(mutex_);
    if (run_) action();
    warnings.swap(unsent_warnings_);
  }
  for (const Warning& warning : warnings) listener_.warning(warning);
}

void CpuSampler::Start(const Settings& settings) {
  const std::lock_guard lock(mutex_);
  ShieldForkFromSignals();
  handler_.Configure(settings.depth, settings.with_native_frames, settings.periods.Mean());
  handler_.Install(has_yielded_sigprof_ ? SIGVTALRM : handler_.SuitableSignal());
  engines_.Begin(settings.engine, settings.periods);
  counters_.Begin(settings.counters, handler_);
  audit_.Begin(settings.periods);
  run_.emplace(Run{settings, MayQueueSignals()});
  if (!run_->tasks.IsOpen())
    QueueWarning(
        {"java_threads_only", "cannot read /proc/self/task, so only Java threads are sampled"});
}

void CpuSampler::Stop() {
  WhileStarted([&] {
    watcher_.Stop();
    NoticeTakeover();
    AwaitWallSamples();
    // The slots stay, to know late signals by. No ThreadEnd will tell us that an env is gone.
    for (auto& [tid, thread] : threads_) {
      audit_.WriteOffWall(*thread.slot, Outcome::kUnsampled);
      Disarm(thread);
      thread.slot->jni = nullptr;
      thread.name_settled = false;
    }
    storm_.Stop();
    // Children inherit that a signal is ignored, but not a handler.
    if (handler_.WasIgnored()) handler_.Release();
    run_.reset();
  });
}

// The last were asked for a moment ago, of threads that may be waiting for a core.
void CpuSampler::AwaitWallSamples() {
  const auto is_awaited = [](const auto& entry) { return entry.second.slot->wall_ns > 0; };
  for (int attempt = 0; attempt < 100 && std::ranges::any_of(threads_, is_awaited); ++attempt)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}

void CpuSampler::ReleaseSignal() {
  const std::lock_guard lock(mutex_);
  if (!run_ && handler_.Number() == SIGPROF) GiveSigprofBack();
}

// Its default action ends the process.
void CpuSampler::GiveSigprofBack() {
  if (!handler_.IsInstalled()) return;
  std::vector<pid_t> tids;
  tids.reserve(threads_.size());
  for (const auto& [tid, thread] : threads_) tids.push_back(tid);
  // Twice, as a thread may have slept only until another's turn freed a lock.
  for (int round = 0; round < 2; ++round) AwaitTurnOfEach(tids);
  handler_.Release();
}

void CpuSampler::YieldSigprof() {
  const std::lock_guard lock(mutex_);
  has_yielded_sigprof_ = true;
  if (handler_.Number() != SIGPROF) return;
  watcher_.Stop();
  for (auto& [tid, thread] : threads_) Disarm(thread);
  GiveSigprofBack();
  if (!run_) return;
  handler_.Install(SIGVTALRM);
  run_->signal_is_taken = false;
  for (auto& [tid, thread] : threads_) Arm(thread, BlocksSignal(tid, SIGVTALRM));
}

void CpuSampler::AddJavaThread(pid_t tid, JNIEnv* jni, bool is_chosen) {
  const bool blocks_signal = is_chosen && BlocksSignal(tid, handler_.Number());
  WhileStarted([&] {
    Thread& thread = Track(tid);
    // A timer that a scan left may belong to an earlier thread with this id.
    Disarm(thread);
    thread.name_settled = true;
    thread.slot->will_be_removed = tid == CurrentTid();
    if (!thread.slot->will_be_removed && walker_.HasTables())
      thread.identity = walker_.Identify(jni);
    thread.slot->jni = jni;
    thread.slot->is_chosen = is_chosen;
    thread.added_ns = NowNs();
    if (blocks_signal || !Postpone(thread)) Arm(thread, blocks_signal);
  });
}

bool CpuSampler::Postpone(Thread& thread) {
  if (!storm_.Rages(thread.added_ns) || !thread.slot->will_be_removed || !thread.slot->is_chosen ||
      run_->signal_is_taken || counters_.AreWanted()) {
    return false;
  }
  // It keeps this draw either way: a second one would favour late samples.
  thread.draw = {engines_.DrawPeriods(), ReadClockNs(CLOCK_THREAD_CPUTIME_ID)};
  return storm_.Postpone(thread.slot->tid, thread.EarliestSampleNs(), thread.added_ns);
}

void CpuSampler::ArmPostponed() {
  WhileStarted([&] {
    for (const pid_t tid : storm_.TakeDue(NowNs())) Arm(threads_.at(tid), false);
  });
}

std::optional<Draw> CpuSampler::TakeDraw(Thread& thread) {
  if (thread.draw) storm_.Cancel(thread.slot->tid, thread.EarliestSampleNs());
  return std::exchange(thread.draw, std::nullopt);
}

void CpuSampler::ChooseJavaThread(pid_t tid, bool is_chosen) {
  WhileStarted([&] {
    const auto found = threads_.find(tid);
    if (found == threads_.end()) return;
    Thread& thread = found->second;
    thread.slot->is_chosen = is_chosen;
    if (thread.slot->timer == TimerKind::kNone) Arm(thread, BlocksSignal(tid, handler_.Number()));
  });
}

void CpuSampler::RemoveJavaThread(pid_t tid) {
  WhileStarted([&] { Forget(tid); });
}

bool CpuSampler::RequestWallSample(pid_t tid, int64_t weight_ns) {
  bool is_settled = false;
  WhileStarted([&] {
    ThreadSlot* const slot = slots_.Find(tid);
    if (slot == nullptr || slot->jni == nullptr) return;
    NoticeTakeover();
    const bool is_suspect = slot->wall_ns > 0 || slot->blocked_since_ns != 0;
    const bool is_in_vain = run_->signal_is_taken || !run_->may_queue_signals ||
                            (is_suspect && BlocksSignalForGood(*slot, handler_.Number()));
    // At the last moment, since the signal would interrupt a system call that it has entered.
    if (!walker_.RunsJava(slot->jni)) return;
    is_settled = true;
    slot->wall_ns += weight_ns;
    if (is_in_vain || !QueueSignal(tid, handler_.Number(), handler_.Cookie()))
      audit_.WriteOffWall(*slot, Outcome::kLostSignal);
  });
  return is_settled;
}

ThreadSlot* CpuSampler::RequestStack(StackRequest& request) {
  ThreadSlot* asked = nullptr;
  WhileStarted([&] {
    ThreadSlot* const slot = slots_.Find(request.tid);
    NoticeTakeover();
    if (slot == nullptr || slot->jni == nullptr || run_->signal_is_taken ||
        !run_->may_queue_signals || !walker_.RunsJava(slot->jni)) {
      return;
    }
    StackRequest* none = nullptr;
    if (!slot->request.compare_exchange_strong(none, &request)) return;
    QueueSignal(request.tid, handler_.Number(), handler_.Cookie());
    asked = slot;
  });
  return asked;
}

void CpuSampler::Scan() {
  WhileStarted([&] {
    ScanLocked();
    StartWatcherIfNeeded();
  });
}

void CpuSampler::ScanIfDue() {
  WhileStarted([&] {
    const int64_t now_ns = NowNs();
    if (now_ns - run_->last_check_ns < kCheckEveryNs) return;
    run_->last_check_ns = now_ns;
    NoticeTakeover();
    if (run_->signal_is_taken || now_ns - run_->last_audit_ns >= kScanEveryNs) Audit();
    if (run_->names_pending || run_->tasks.Count() != threads_.size() ||
        ((run_->settings.times_cpu || counters_.AreWanted()) &&
         now_ns - run_->last_scan_ns >= kScanEveryNs)) {
      ScanLocked();
    }
    StartWatcherIfNeeded();
  });
}

void CpuSampler::StartWatcherIfNeeded() {
  if (run_->settings.times_cpu && run_->may_queue_signals && !run_->signal_is_taken &&
      engines_.Used(TimerKind::kTick))
    watcher_.StartIfNeeded(run_->settings.periods);
}

void CpuSampler::NoticeTakeover() {
  if (run_->signal_is_taken || handler_.IsInstalled()) return;
  run_->signal_is_taken = true;
  for (auto& [tid, thread] : threads_) {
    engines_.Disarm(*thread.slot);
    counters_.Disarm(*thread.slot);
    audit_.WriteOffWall(*thread.slot, Outcome::kLostSignal);
  }
}

void CpuSampler::Audit() {
  run_->last_audit_ns = NowNs();
  for (auto& [tid, thread] : threads_) {
    ThreadSlot& slot = *thread.slot;
    if (!audit_.Check(slot, thread.account, run_->signal_is_taken) || slot.jni == nullptr) continue;
    handler_.Ticks().Raise(run_->last_audit_ns);
    // It has done too much work to have been ending when it was added.
    if (walker_.HasTables() && walker_.Identify(slot.jni) == thread.identity)
      slot.will_be_removed = true;
  }
}

void CpuSampler::ScanLocked() {
  run_->last_check_ns = run_->last_scan_ns = NowNs();
  run_->names_pending = false;
  std::vector<pid_t> living = run_->tasks.Tids();
  std::ranges::sort(living);
  std::vector<pid_t> ended;
  for (const auto& [tid, thread] : threads_) {
    // A listing can skip living threads while others end.
    if (!std::ranges::binary_search(living, tid) && ReadClockNs(ThreadCpuClock(tid)) == 0) {
      ended.push_back(tid);
    }
  }
  for (const pid_t tid : ended) {
    Forget(tid);
    listener_.thread({ThreadNotice::Kind::kEnded, tid, NowNs(), ""});
  }
  for (const pid_t tid : living) Discover(tid);
}

void CpuSampler::Discover(pid_t tid) {
  const bool is_new = !threads_.contains(tid);
  Thread& thread = Track(tid);
  bool blocks_signal = true;  // the safe guess
  if (!thread.name_settled) {
    // A new thread has its parent's name until it sets its own, so look twice.
    const std::optional<TaskList::Task> task = TaskList::Describe(tid);
    thread.name_settled = task && !is_new;
    run_->names_pending |= is_new;
    thread.slot->is_chosen = run_->settings.filter.Accepts(task ? task->name : "");
    if (task) {
      blocks_signal = task->Blocks(handler_.Number());
      listener_.thread({ThreadNotice::Kind::kFoundByScan, tid, NowNs(), task->name});
    }
  }
  if (thread.slot->timer == TimerKind::kNone) Arm(thread, blocks_signal);
}

CpuSampler::Thread& CpuSampler::Track(pid_t tid) {
  const auto found = threads_.find(tid);
  if (found != threads_.end()) return found->second;
  return threads_.emplace(tid, Thread{&slots_.Add(tid)}).first->second;
}

void CpuSampler::Forget(pid_t tid) {
  const auto thread = threads_.extract(tid);
  if (thread.empty()) return;
  // A timer is cheap to make.
  if (const int64_t now_ns = NowNs(); engines_.Used(TimerKind::kPerf))
    storm_.NoteEnd(now_ns - thread.mapped().added_ns, now_ns);
  audit_.WriteOffWall(*thread.mapped().slot, Outcome::kUnsampled);
  Disarm(thread.mapped());
  ThreadSlots::Release(*thread.mapped().slot);
}

void CpuSampler::Arm(Thread& thread, bool blocks_signal) {
  ThreadSlot& slot = *thread.slot;
  const std::optional<Draw> draw = TakeDraw(thread);
  ArmCounters(slot);
  if (!run_->settings.times_cpu || !slot.is_chosen) return;
  if (run_->signal_is_taken) {
    if (!thread.account.is_open) thread.account = ClockAudit::Open(slot);
    return;
  }
  engines_.Arm(slot, {handler_.Number(), handler_.Cookie(), blocks_signal,
                      watcher_.IsRunning() && slot.will_be_removed, draw,
                      run_->settings.with_kernel_frames});
  if (run_->settings.with_kernel_frames && run_->settings.engine != EngineChoice::kTimer &&
      slot.timer != TimerKind::kNone && slot.kernel_stacks == nullptr) {
    QueueWarning({"no_kernel_frames",
                  slot.timer == TimerKind::kPerf
                      ? "some threads show no kernel frames, as no more memory may be locked; "
                        "raise ulimit -l"
                      : "kernel frames need perf events, which some or all threads do not have"});
  }
  if (slot.timer != TimerKind::kNone) thread.account = ClockAudit::Open(slot);
}

void CpuSampler::ArmCounters(ThreadSlot& slot) {
  if (!slot.is_chosen || run_->signal_is_taken) return;
  const std::error_code error = counters_.Arm(slot, handler_.Number());
  if (!error || error == std::errc::no_such_process) return;
  QueueWarning({"uncounted_threads",
                "some threads could get no counter (" + error.message() + ") and go unsampled"});
}

void CpuSampler::Disarm(Thread& thread) {
  counters_.Disarm(*thread.slot);
  const std::optional<Draw> draw = TakeDraw(thread);
  if (draw && NowNs() - thread.added_ns >= draw->FirstPeriodNs())
    audit_.CloseUnarmed(*thread.slot, *draw);
  const bool had_ticks = thread.slot->timer == TimerKind::kTick;
  engines_.Disarm(*thread.slot);
  if (run_) audit_.Close(*thread.slot, thread.account, had_ticks, run_->signal_is_taken);
}

void CpuSampler::QueueWarning(const Warning& warning) {
  if (AddOnce(run_->warnings, warning)) unsent_warnings_.push_back(warning);
}

bool CpuSampler::Used(TimerKind kind) const {
  const std::lock_guard lock(mutex_);
  return engines_.Used(kind);
}

size_t CpuSampler::MemorySize() const {
  const std::lock_guard lock(mutex_);
  return slots_.MemorySize() + scratch_.ResidentSize();
}

}  // namespace candor
