#include "src/agent/jvm_recorder.h"

#include <algorithm>
#include <stdexcept>
#include <thread>
#include <utility>

#include "src/agent/java_api.h"
#include "src/jvm/heap_dump.h"
#include "src/jvm/owners.h"
#include "src/record/clock.h"

namespace candor {
namespace {

SignalHandler::Outlet OutletOf(Processor& processor, Event event) {
  return {processor.ChannelOf(event).ring, processor.ChannelOf(event).losses};
}

Walker::Choice WalkerFor(const Options& options) {
  if (options.walker == WalkerChoice::kAsgct) return Walker::Choice::kAsgct;
  return options.walker == WalkerChoice::kTables || options.view.kinds ? Walker::Choice::kTables
                                                                       : Walker::Choice::kAuto;
}

ClassPrimer::Walkers WalkersFor(const Options& options, const Walker& walker) {
  using enum ClassPrimer::Walkers;
  if (walker.CodeCache().end == 0) return kOnlyAsgct;
  return options.walker == WalkerChoice::kAsgct ? kMostlyAsgct : kMostlyTables;
}

Processor::Settings ProcessorSettings(const Options& options, bool resume) {
  Processor::Settings settings{resume, static_cast<size_t>(options.memory), {}, {}};
  if (options.window) settings.window_ns = options.window->count();
  if (options.WritesInPieces()) {
    const bool needs_times = DetailFor(options.FileFormat()) == Query::Detail::kTimes;
    settings.period_step_ns = needs_times ? Journal::kExact : Journal::kTimeless;
  }
  return settings;
}

}  // namespace

JvmRecorder::JvmRecorder(JavaVM* vm, jvmtiEnv* jvmti, const Log& log, Hooks hooks)
    : vm_(vm),
      jvmti_(jvmti),
      log_(log),
      hooks_(hooks),
      warnings_(log),
      traits_(vm, jvmti),
      processor_(jvmti, traits_.Stubs(),
                 {.chore =
                      [this] {
                        cpu_.ScanIfDue();
                        if (meters_.WantsReading(NowNs())) meters_.Note(ReadClocks());
                      },
                  .memory_size =
                      [this] {
                        return cpu_.MemorySize() + traits_.MemorySize() + live_.MemorySize() +
                               meters_.MemorySize();
                      }}),
      cpu_(traits_.TheWalker(), OutletOf(processor_, Event::kCpu),
           OutletOf(processor_, Event::kWall),
           {.thread = [this](ThreadNotice notice) { processor_.Post(std::move(notice)); },
            .warning = [this](const std::string& warning) { warnings_.Add(warning); }}),
      wall_(traits_.TheWalker(), cpu_, processor_.ChannelOf(Event::kWall).ring,
            processor_.ChannelOf(Event::kWall).losses),
      live_({.forgotten = [this](ForgottenObjects notice) { processor_.Post(std::move(notice)); },
             .heap_has_room = [this] { return traits_.TheHeap().HasRoom(); }}),
      allocations_(jvmti, processor_.ChannelOf(Event::kAlloc).ring,
                   processor_.ChannelOf(Event::kAlloc).losses,
                   processor_.ChannelOf(Event::kLive).ring),
      locks_(jvmti, processor_.ChannelOf(Event::kLock).ring,
             processor_.ChannelOf(Event::kLock).losses) {
  jvmtiCapabilities capabilities{};
  capabilities.can_get_line_numbers = 1;
  capabilities.can_generate_garbage_collection_events = 1;
  Check(jvmti->AddCapabilities(&capabilities), "give line numbers and report collections");
}

void JvmRecorder::Prepare(JNIEnv* jni, bool is_attach) {
  if (!is_attach) launching_thread_ = CurrentTid();
  threads_.emplace(jvmti_, jni, traits_.Tables());
  traits_.Learn(jni, *threads_, is_attach);
  traits_.TheHeap().PrepareForExit(jni);
  labels_.Prepare(*threads_, traits_.Tables());
  thread_watch_.emplace(jvmti_, *threads_, processor_, cpu_, wall_);
  primer_.emplace(
      jvmti_, jni,
      ClassPrimer::Listener{
          .seen = [this](JNIEnv* own_jni,
                         const ClassPrimer::Seen& type) { OnClassSeen(own_jni, type); },
          .prepared = [this](PreparedClass notice) { processor_.Post(std::move(notice)); }});
  processor_thread_.emplace(jvmti_, jni, "candor-process", [this](JNIEnv* own_jni) {
    while (!log_.Guard([&] { processor_.Run(own_jni); })) {
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
  });
}

void JvmRecorder::Shutdown() {
  processor_.Quit();
  if (processor_thread_) processor_thread_->AwaitEnd(std::chrono::seconds(1));
}

std::vector<Recorder::Refusal> JvmRecorder::Start(const Options& options, bool resume) {
  std::vector<Refusal> refusals;
  Options granted = options;
  std::erase_if(granted.events, [&](Event event) {
    std::string why = traits_.WhyNot(event, options);
    if (why.empty() && InfoOf(event).CountsBytes() && !allocations_.Acquire()) {
      why.append("'").append(InfoOf(event).name);
      why += "' cannot run, as another agent holds the JVM's allocation sampler";
    }
    if (!why.empty()) refusals.push_back({event, why});
    return !why.empty();
  });
  if (granted.events.empty()) return refusals;

  try {
    processor_.Begin(ProcessorSettings(options, resume));
    if (!resume) warnings_.Clear();
    options_ = std::move(granted);
    will_dump_heap_ = options_.dumps_heap;
    for (const Refusal& refusal : refusals) warnings_.Add(refusal.why + "; the other events go on");
    for (const std::string& caveat : traits_.Caveats(options_, CurrentTid() == launching_thread_))
      warnings_.Add(caveat);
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
  primer_->Configure(WalkersFor(options_, traits_.TheWalker()), options_.memory);
  SetEvent(jvmti_, JVMTI_EVENT_CLASS_PREPARE, true);
  primer_->PrimeLoadedClasses(jni);
  StartTimers(resume);
  const std::string why =
      thread_watch_->Start(jni, traits_.Tables(), hooks_.rename, {options_.only_threads});
  if (!why.empty())
    warnings_.Add("'onlythreads' sees a new name only after a moment (" + why + ")");
  labels_.Start(jni);
  cpu_.Scan();
  StartJvmtiSamplers(jni);
  for (const jvmtiEvent event :
       {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, JVMTI_EVENT_GARBAGE_COLLECTION_START,
        JVMTI_EVENT_DATA_DUMP_REQUEST}) {
    SetEvent(jvmti_, event, true);
  }
  meters_.Start(ReadMeters(), resume, options_.window ? options_.window->count() : 0);
}

void JvmRecorder::StartTimers(bool resume) {
  if (!options_.Has(Event::kCpu) && !options_.Has(Event::kWall)) return;
  // AsyncGetCallTrace refuses to walk without it.
  SetEvent(jvmti_, JVMTI_EVENT_CLASS_LOAD, true);
  traits_.TheWalker().Choose(WalkerFor(options_));
  cpu_.Start({PeriodRange::Between(options_.interval_min.count(), options_.interval_max.count()),
              options_.depth,
              options_.native_frames,
              options_.engine != Engine::kTimer,
              resume,
              options_.Has(Event::kCpu),
              {options_.only_threads}});
  if (options_.Has(Event::kWall)) wall_.Start(options_.WallInterval().count(), options_.depth);
}

void JvmRecorder::StartJvmtiSamplers(JNIEnv* jni) {
  const bool has_live = options_.Has(Event::kLive);
  if (has_live) live_.Start();
  if (has_live || options_.Has(Event::kAlloc)) {
    allocations_.Start(jni, *threads_,
                       {options_.alloc_interval, options_.depth, options_.Has(Event::kAlloc),
                        has_live ? &live_ : nullptr});
  }
  if (!options_.Has(Event::kLock)) return;
  const std::string why = locks_.Start(jni, traits_.Tables(), hooks_.park,
                                       options_.lock_threshold.count(), options_.depth);
  if (!why.empty())
    warnings_.Add("'lock' sees only monitors, not java.util.concurrent (" + why + ")");
}

void JvmRecorder::Stop() {
  JNIEnv* const jni = CurrentJni();
  wall_.Stop();
  cpu_.Stop();
  if (traits_.JfrWantsSigprof()) cpu_.ReleaseSignal();
  allocations_.Stop();
  log_.Guard([&] { live_.Stop(jni); });
  log_.Guard([&] { locks_.Stop(jni); });
  log_.Guard([&] { meters_.Stop(ReadMeters()); });
  log_.Guard([&] { thread_watch_->Stop(jni); });
  labels_.Stop();
  for (const jvmtiEvent event :
       {JVMTI_EVENT_CLASS_LOAD, JVMTI_EVENT_CLASS_PREPARE, JVMTI_EVENT_GARBAGE_COLLECTION_START,
        JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, JVMTI_EVENT_DATA_DUMP_REQUEST}) {
    SetEvent(jvmti_, event, false);
  }
  processor_.End();
}

// Nothing tells when one thread renames another.
std::optional<std::chrono::nanoseconds> JvmRecorder::Tick() {
  if (options_.only_threads.empty()) return std::nullopt;
  constexpr int64_t kRestForEachNsSpent = 200;
  const int64_t start_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  thread_watch_->Refresh(CurrentJni());
  const std::chrono::nanoseconds spent(ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - start_ns);
  return std::max<std::chrono::nanoseconds>(spent * kRestForEachNsSpent,
                                            std::chrono::milliseconds(100));
}

void JvmRecorder::DumpHeap(const std::string& path) {
  is_dumping_heap_ = true;
  const std::unique_ptr<std::atomic<bool>, void (*)(std::atomic<bool>*)> done(
      &is_dumping_heap_, [](std::atomic<bool>* flag) { *flag = false; });
  if (is_past_heap_dumps_) throw std::runtime_error("the JVM is ending");
  candor::DumpHeap(CurrentJni(), path);
}

void JvmRecorder::OnClassSeen(JNIEnv* jni, const ClassPrimer::Seen& type) {
  if (type.signature == kJavaApiBridge) {
    type.is_new ? BindJavaApi(jni, type.reference) : CollectLabels(jvmti_, jni, type.reference);
  } else if (type.signature == "Ljdk/jfr/internal/JVM;" && traits_.JfrWantsSigprof()) {
    cpu_.YieldSigprof();
  }
}

// A heap dump needs a collection.
void JvmRecorder::OnVmDeath(JNIEnv* jni) {
  if (will_dump_heap_) return;
  is_past_heap_dumps_ = true;
  if (!is_dumping_heap_) traits_.TheHeap().HoldCollectionsForExit(jni);
}

void JvmRecorder::OnGcStart() { gc_start_ns_ = NowNs(); }

void JvmRecorder::OnGcFinish() {
  if (const int64_t start_ns = gc_start_ns_.exchange(0); start_ns != 0)
    processor_.Post(GcPause{start_ns, NowNs() - start_ns});
}

JNIEnv* JvmRecorder::CurrentJni() const {
  void* jni = nullptr;
  vm_->GetEnv(&jni, JNI_VERSION_1_6);
  return static_cast<JNIEnv*>(jni);
}

}  // namespace candor
