#include "src/agent/jvm_recorder.h"

#include <algorithm>
#include <stdexcept>
#include <thread>
#include <utility>

#include "src/agent/idle_workers.h"
#include "src/jvm/owners.h"
#include "src/jvm/read_vm_layout.h"
#include "src/record/clock.h"
#include "src/walker/memory.h"

namespace candor {
namespace {

using Kind = ThreadNotice::Kind;

void* FindAsyncGetCallTrace(const VmTables& tables) {
  void* const function = tables.Symbol("AsyncGetCallTrace");
  if (function == nullptr)
    throw std::runtime_error("this JVM has no AsyncGetCallTrace; Candor needs HotSpot");
  return function;
}

SignalHandler::Outlet OutletOf(Processor& processor, Event event) {
  return {processor.ChannelOf(event).ring, processor.ChannelOf(event).losses};
}

std::string NameOf(Event event) { return std::string("'").append(InfoOf(event).name).append("'"); }

}  // namespace

JvmRecorder::Meters JvmRecorder::Meters::operator+(const Meters& other) const {
  return {wall_ns + other.wall_ns, process_cpu_ns + other.process_cpu_ns,
          own_cpu_ns + other.own_cpu_ns, allocated_bytes + other.allocated_bytes};
}

JvmRecorder::Meters JvmRecorder::Meters::operator-(const Meters& other) const {
  return *this +
         Meters{-other.wall_ns, -other.process_cpu_ns, -other.own_cpu_ns, -other.allocated_bytes};
}

JvmRecorder::JvmRecorder(JavaVM* vm, jvmtiEnv* jvmti, const Log& log, ParkHook::Park park)
    : vm_(vm),
      jvmti_(jvmti),
      log_(log),
      tables_(vm),
      debug_info_(EnableDebugNonSafepoints(tables_)),
      walker_(FindAsyncGetCallTrace(tables_)),
      processor_(jvmti, stubs_, [this] { cpu_.ScanIfDue(); }),
      cpu_(walker_, OutletOf(processor_, Event::kCpu), OutletOf(processor_, Event::kWall),
           {.thread = [this](ThreadNotice notice) { processor_.Post(std::move(notice)); },
            .warning = [this](const std::string& warning) { Warn(warning); }}),
      wall_(walker_, cpu_, processor_.ChannelOf(Event::kWall).ring,
            processor_.ChannelOf(Event::kWall).losses),
      live_([this](ForgottenObjects notice) { processor_.Post(std::move(notice)); }),
      allocations_(jvmti, processor_.ChannelOf(Event::kAlloc).ring,
                   processor_.ChannelOf(Event::kAlloc).losses,
                   processor_.ChannelOf(Event::kLive).ring),
      locks_(jvmti, processor_.ChannelOf(Event::kLock).ring,
             processor_.ChannelOf(Event::kLock).losses),
      park_(park) {
  jvmtiCapabilities capabilities{};
  capabilities.can_get_line_numbers = 1;
  Check(jvmti->AddCapabilities(&capabilities), "give line numbers");
}

void JvmRecorder::Prepare(JNIEnv* jni, bool is_attach) {
  is_attached_ = is_attach;
  if (is_attach) ReplayStubs();
  threads_.emplace(jvmti_, jni, tables_);
  ReadTables();
  primer_.emplace(
      jvmti_, jni,
      ClassPrimer::Listener{
          .prepared = [this](PreparedClass notice) { processor_.Post(std::move(notice)); },
          .unloaded = [this](UnloadedClasses notice) { processor_.Post(std::move(notice)); }});
  processor_thread_.emplace(jvmti_, jni, "candor-process", [this](JNIEnv* own_jni) {
    while (!log_.Guard([&] { processor_.Run(own_jni); })) {
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
  });
}

void JvmRecorder::ReplayStubs() {
  // Switching the event on can crash a running JDK 8 (JDK-8212155), so its stubs go unnamed.
  if (JdkVersion(jvmti_) == 8) return;
  SetEvent(jvmti_, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, true);
  replaying_thread_ = CurrentTid();
  jvmti_->GenerateEvents(JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
  replaying_thread_ = 0;
}

void JvmRecorder::OnStub(const char* name, uintptr_t start, jint size) {
  if (replaying_thread_ == CurrentTid()) {
    stubs_.AddUnlessKnown(name, start, size);
  } else {
    stubs_.Add(name, start, size);
  }
}

void JvmRecorder::ReadTables() {
  try {
    if (!threads_->CanList()) throw std::runtime_error("its threads are unfamiliar");
    if (!Memory::CanProbe()) throw std::runtime_error("the kernel does not tell what is readable");
    walker_.UseTables(ReadVmLayout(tables_, stubs_, JdkVersion(jvmti_), threads_->JniEnvOffset()),
                      *reinterpret_cast<DecodeCache*>(decode_cache_.Bytes().data()));
  } catch (const std::runtime_error& error) {
    why_no_tables_ = error.what();
  }
}

Walker::Choice JvmRecorder::ChosenWalker() const {
  if (options_.walker == WalkerChoice::kAsgct) return Walker::Choice::kAsgct;
  return options_.walker == WalkerChoice::kTables || options_.view.kinds ? Walker::Choice::kTables
                                                                         : Walker::Choice::kAuto;
}

void JvmRecorder::Shutdown() {
  processor_.Quit();
  if (processor_thread_) processor_thread_->AwaitEnd(std::chrono::seconds(1));
}

std::string JvmRecorder::WhyNot(Event event) const {
  if (event == Event::kWall && !why_no_tables_.empty())
    return "'wall' needs the table walker, which is off (" + why_no_tables_ + ")";
  return InfoOf(event).CountsBytes() && JdkVersion(jvmti_) < 11
             ? NameOf(event) + " needs JDK 11 or later"
             : "";
}

std::vector<Recorder::Refusal> JvmRecorder::Start(const Options& options, bool resume) {
  std::vector<Refusal> refusals;
  Options granted = options;
  std::erase_if(granted.events, [&](Event event) {
    std::string why = WhyNot(event);
    if (why.empty() && InfoOf(event).CountsBytes() && !allocations_.Acquire()) {
      why = NameOf(event) + " cannot run, as another agent holds the JVM's allocation sampler";
    }
    if (!why.empty()) refusals.push_back({event, why});
    return !why.empty();
  });
  if (granted.events.empty()) return refusals;

  try {
    processor_.Begin(resume);
    if (!resume) {
      earlier_runs_ = {};
      const std::lock_guard lock(warnings_mutex_);
      warnings_.clear();
    }
    options_ = std::move(granted);
    for (const Refusal& refusal : refusals) Warn(refusal.why + "; the other events go on");
    StartSamplers(CurrentJni(), resume);
  } catch (const std::exception&) {
    Stop();
    throw;
  }
  return refusals;
}

// Methods get their ids before any sample can need them, and each event is on before the sweep over
// what came before it.
void JvmRecorder::StartSamplers(JNIEnv* jni, bool resume) {
  SetEvent(jvmti_, JVMTI_EVENT_CLASS_PREPARE, true);
  primer_->PrimeLoadedClasses(jni);
  if (options_.Has(Event::kCpu) || options_.Has(Event::kWall)) {
    WarnOfJvmSettings();
    // AsyncGetCallTrace refuses to walk without it.
    SetEvent(jvmti_, JVMTI_EVENT_CLASS_LOAD, true);
    walker_.Choose(ChosenWalker());
    cpu_.Start({PeriodRange::Between(options_.interval_min.count(), options_.interval_max.count()),
                options_.depth, options_.native_frames, options_.engine != Engine::kTimer, resume,
                options_.Has(Event::kCpu)});
  }
  if (options_.Has(Event::kWall)) {
    if (JdkVersion(jvmti_) >= 21) Warn("'wall' sees a virtual thread only while it is mounted");
    wall_.Start(options_.WallInterval().count(), options_.depth);
  }
  SetEvent(jvmti_, JVMTI_EVENT_THREAD_END, true);
  SetEvent(jvmti_, JVMTI_EVENT_THREAD_START, true);
  // For a JVM whose threads cannot be listed: at launch this one is `main`.
  if (!threads_->CanList()) OnThreadStart(jni, nullptr);
  threads_->ForEach(jni, [&](const JavaThreads::Info& thread) { AddThread(thread); });
  cpu_.Scan();
  const bool has_live = options_.Has(Event::kLive);
  if (has_live) live_.Start();
  if (has_live || options_.Has(Event::kAlloc)) {
    allocations_.Start(jni, *threads_,
                       {options_.alloc_interval, options_.depth, options_.Has(Event::kAlloc),
                        has_live ? &live_ : nullptr});
  }
  if (options_.Has(Event::kLock)) StartLocks(jni);
  at_start_ = ReadMeters(jni);
}

void JvmRecorder::StartLocks(JNIEnv* jni) {
  if (JdkVersion(jvmti_) >= 21) Warn("'lock' does not see the waits of virtual threads");
  const std::string why =
      locks_.Start(jni, tables_, park_, options_.lock_threshold.count(), options_.depth);
  if (!why.empty()) Warn("'lock' sees only monitors, not java.util.concurrent (" + why + ")");
}

void JvmRecorder::WarnOfJvmSettings() {
  if (is_attached_ && debug_info_ == DebugInfo::kFromNowOn) {
    Warn(
        "code compiled before the attach is less exact: its time can go to a neighbouring method "
        "or line. Starting the JVM with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints "
        "avoids that");
  } else if (debug_info_ == DebugInfo::kOff) {
    Warn(
        "-XX:+DebugNonSafepoints is off, so time in compiled code can be charged to the wrong "
        "method");
  }
  if (!why_no_tables_.empty()) {
    Warn("the table walker is off in this JVM (" + why_no_tables_ +
         "), so more stacks are incomplete, and some may end early unmarked");
  }
  const std::optional<VmFlag> limit = FindVmFlag(tables_, "MaxJavaStackTraceDepth");
  if (limit && *static_cast<const int32_t*>(limit->value) <= 0) {
    Warn("-XX:MaxJavaStackTraceDepth is zero or less, which can make every stack walk fail");
  }
  if (!threads_->CanList()) {
    Warn(
        "this JVM's tables are unfamiliar, so threads older than the recording show no Java "
        "frames");
  }
}

void JvmRecorder::Stop() {
  JNIEnv* const jni = CurrentJni();
  wall_.Stop();
  cpu_.Stop();
  allocations_.Stop();
  log_.Guard([&] { live_.Stop(jni); });
  log_.Guard([&] { locks_.Stop(jni); });
  if (const std::optional<Meters> at_start = std::exchange(at_start_, std::nullopt)) {
    log_.Guard([&] {
      earlier_runs_ = earlier_runs_ + ReadMeters(jni) - *at_start;
      RefreshThreadNames(jni);
    });
  }
  for (const jvmtiEvent event : {JVMTI_EVENT_THREAD_START, JVMTI_EVENT_THREAD_END,
                                 JVMTI_EVENT_CLASS_LOAD, JVMTI_EVENT_CLASS_PREPARE}) {
    SetEvent(jvmti_, event, false);
  }
  processor_.End();
}

Profile JvmRecorder::Snapshot() {
  Meters meters = earlier_runs_;
  if (at_start_) {
    RefreshThreadNames(CurrentJni());
    meters = meters + ReadMeters(CurrentJni()) - *at_start_;
  }
  Profile profile = processor_.Snapshot(options_.Has(Event::kLive) ? live_.Survivors(CurrentJni())
                                                                   : std::vector<Survivor>());
  if (options_.Has(Event::kWall) && !options_.idle_workers) LeaveOutIdleWorkers(profile);
  Ledger& ledger = profile.ledger;
  std::vector<EventLedger> recorded;
  for (const Event event : options_.events) {
    Describe(recorded.emplace_back(*ledger.Find(event)), meters);
  }
  ledger.events = std::move(recorded);
  ledger.duration_ns = meters.wall_ns;
  ledger.own_cpu_ns = meters.own_cpu_ns;
  ledger.own_memory_bytes += static_cast<int64_t>(cpu_.MemorySize() + decode_cache_.ResidentSize());
  const std::lock_guard lock(warnings_mutex_);
  ledger.warnings.insert(ledger.warnings.begin(), warnings_.begin(), warnings_.end());
  return profile;
}

void JvmRecorder::Describe(EventLedger& entry, const Meters& meters) const {
  entry.engine = "jvmti";
  entry.interval = options_.alloc_interval;
  if (entry.event == Event::kCpu) {
    entry.engine = CpuEngine();
    entry.interval = options_.MeanInterval().count();
    entry.metered_total = meters.process_cpu_ns;
  } else if (entry.event == Event::kWall) {
    entry.engine = "clock";
    entry.interval = options_.WallInterval().count();
  } else if (entry.event == Event::kLock) {
    entry.interval = options_.lock_threshold.count();
  } else if (entry.event == Event::kAlloc && threads_->CanList()) {
    entry.metered_total = meters.allocated_bytes;
  }
}

void JvmRecorder::OnThreadStart(JNIEnv* jni, jthread thread) {
  AddThread({CurrentTid(), jni, threads_->Name(jni, thread)});
}

void JvmRecorder::AddThread(const JavaThreads::Info& thread) {
  processor_.Post(ThreadNotice{Kind::kStarted, thread.tid, NowNs(), thread.name});
  cpu_.AddJavaThread(thread.tid, thread.jni);
  wall_.AddThread(thread.tid, thread.jni);
}

void JvmRecorder::OnThreadEnd(JNIEnv* jni, jthread thread) {
  const pid_t tid = CurrentTid();
  threads_->NoteEnd(jni);
  wall_.RemoveThread(tid);
  cpu_.RemoveJavaThread(tid);
  processor_.Post(ThreadNotice{Kind::kRenamed, tid, NowNs(), threads_->Name(jni, thread)});
  processor_.Post(ThreadNotice{Kind::kEnded, tid, NowNs(), ""});
}

void JvmRecorder::RefreshThreadNames(JNIEnv* jni) {
  threads_->ForEach(jni, [&](const JavaThreads::Info& thread) {
    processor_.Post(ThreadNotice{Kind::kRenamed, thread.tid, NowNs(), thread.name});
  });
}

JvmRecorder::Meters JvmRecorder::ReadMeters(JNIEnv* jni) {
  return {
      NowNs(), ReadClockNs(CLOCK_PROCESS_CPUTIME_ID),
      cpu_.HandlerTimeNs() + wall_.CpuTimeNs() + processor_thread_->CpuTimeNs() + other_own_cpu_ns_,
      options_.Has(Event::kAlloc) ? threads_->AllocatedBytes(jni).value_or(0) : 0};
}

std::string JvmRecorder::CpuEngine() const {
  const bool timer = cpu_.Used(TimerKind::kTick);
  if (cpu_.Used(TimerKind::kPerf)) return timer ? "perf+timer" : "perf";
  return timer ? "timer" : "none";
}

JNIEnv* JvmRecorder::CurrentJni() const {
  void* jni = nullptr;
  vm_->GetEnv(&jni, JNI_VERSION_1_6);
  return static_cast<JNIEnv*>(jni);
}

void JvmRecorder::Warn(const std::string& warning) {
  {
    const std::lock_guard lock(warnings_mutex_);
    if (std::ranges::count(warnings_, warning) > 0) return;
    warnings_.push_back(warning);
  }
  log_.Write(LogLevel::kWarning, warning);
}

}  // namespace candor
