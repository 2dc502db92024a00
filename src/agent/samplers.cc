// How a JvmRecorder keeps its samplers in step with the captures that run.

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "src/agent/jvm_capture.h"
#include "src/base/clock.h"
#include "src/jvm/owners.h"

namespace candor {
namespace {

constexpr std::array kEventsOfAnyRecording = {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
                                              JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                              JVMTI_EVENT_DATA_DUMP_REQUEST};

Walker::Choice WalkerFor(const Options& options) {
  if (options.walker == WalkerChoice::kAsgct) return Walker::Choice::kAsgct;
  return options.walker == WalkerChoice::kTables ? Walker::Choice::kTables : Walker::Choice::kAuto;
}

ClassPrimer::Walkers WalkersFor(const Options& options, const Walker& walker) {
  using enum ClassPrimer::Walkers;
  if (walker.CodeCache().end == 0) return kOnlyAsgct;
  return options.walker == WalkerChoice::kAsgct ? kMostlyAsgct : kMostlyTables;
}

EngineChoice EngineFor(const Options& options) {
  if (options.engine == Engine::kTimer) return EngineChoice::kTimer;
  return options.engine == Engine::kPerf ? EngineChoice::kPerf : EngineChoice::kAuto;
}

Options WantedBy(const std::vector<JvmCapture*>& captures) {
  std::vector<const Options*> each;
  each.reserve(captures.size());
  for (const JvmCapture* const capture : captures) each.push_back(&capture->Granted());
  return CombinedOptions(each);
}

Intake::Rules IntakeOf(const Options& own, const Options& sampling) {
  Intake::Rules rules;
  for (const Event event : own.events) {
    const int64_t interval = IntervalOf(event, own);
    const bool is_thinned = event != Event::kLive && interval > IntervalOf(event, sampling);
    rules.intervals.at(static_cast<size_t>(event)) = is_thinned ? interval : 0;
  }
  if (own.only_threads != sampling.only_threads) {
    rules.takes_thread = [filter = ThreadFilter{own.only_threads}](const std::string& name) {
      return filter.Accepts(name);
    };
  }
  return rules;
}

}  // namespace

int64_t JvmRecorder::Join(JvmCapture& capture, const Processor::Settings& settings) {
  std::vector<JvmCapture*> all = captures_;
  all.push_back(&capture);
  Options wanted = WantedBy(all);
  const Changes changes = ChangesTo(wanted, capture);
  StopSamplers(changes, wanted);
  {
    const std::lock_guard lock(captures_mutex_);
    captures_ = all;
  }
  // If any of this throws, the capture leaves, and then no sampler can be trusted to run.
  is_unsettled_ = true;
  processor_.Begin(capture.Id(), settings, IntakeOf(capture.Granted(), wanted));
  const int64_t begun_ns = NowNs();
  StartSamplers(changes, std::move(wanted));
  is_unsettled_ = false;
  return begun_ns;
}

void JvmRecorder::Leave(JvmCapture& capture, const std::function<void()>& at_end) {
  std::vector<JvmCapture*> others = captures_;
  std::erase(others, &capture);
  Options wanted = WantedBy(others);
  const Changes changes = ChangesTo(wanted, capture);
  StopSamplers(changes, wanted);
  at_end();
  {
    const std::lock_guard lock(captures_mutex_);
    captures_ = others;
  }
  if (others.empty()) StopWatchingJvm(CurrentJni());
  log_.Guard([&] { processor_.End(capture.Id()); });
  is_unsettled_ = !log_.Guard([&] { StartSamplers(changes, std::move(wanted)); });
}

JvmRecorder::Changes JvmRecorder::ChangesTo(const Options& wanted, const JvmCapture& cause) const {
  const auto differs = [&](auto settings) {
    return is_unsettled_ || settings(wanted) != settings(sampling_);
  };
  const bool timers = differs([](const Options& o) {
    return std::tuple(o.Has(Event::kCpu), Walks(o), o.interval_min, o.interval_max, o.depth,
                      o.native_frames, o.engine, o.walker, o.only_threads);
  });
  const bool heap = differs([](const Options& o) {
    return std::tuple(o.Has(Event::kAlloc), o.Has(Event::kLive), o.alloc_interval, o.depth);
  });
  // A sample of a sleeping thread covers all the time since its last, and repeats that stack.
  return {.timers = timers,
          .wall = timers || cause.Granted().Has(Event::kWall),
          .heap = heap,
          .live = wanted.Has(Event::kLive) != sampling_.Has(Event::kLive)};
}

void JvmRecorder::StopSamplers(const Changes& changes, const Options& wanted) {
  JNIEnv* const jni = CurrentJni();
  if (changes.wall) wall_.Stop();
  if (changes.timers) cpu_.Stop();
  if (!Walks(wanted) && traits_.JfrWantsSigprof()) cpu_.ReleaseSignal();
  if (!SamplesHeap(wanted) || (changes.heap && SamplesHeap(sampling_))) allocations_.Stop();
  if (changes.live && !wanted.Has(Event::kLive)) log_.Guard([&] { live_.Stop(jni); });
  if (!wanted.Has(Event::kLock)) log_.Guard([&] { locks_.Stop(jni); });
  for (JvmCapture* const capture : captures_) capture->HearSamplers();
  if (changes.timers) timer_warnings_.Clear();
  if (!wanted.Has(Event::kLock)) lock_warnings_.Clear();
}

// Methods get their ids before any sample can need them, and each event is on before the sweep over
// what came before it.
void JvmRecorder::StartSamplers(const Changes& changes, Options wanted) {
  const Options before = std::exchange(sampling_, std::move(wanted));
  will_dump_heap_ = sampling_.dumps_heap || (will_dump_heap_ && captures_.empty());
  if (captures_.empty()) return;
  JNIEnv* const jni = CurrentJni();
  const bool is_first = before.events.empty();
  for (const JvmCapture* const capture : captures_) {
    if (!is_first) processor_.SetIntake(capture->Id(), IntakeOf(capture->Granted(), sampling_));
  }
  primer_->Configure(WalkersFor(sampling_, traits_.TheWalker()), sampling_.memory);
  SetEvent(jvmti_, JVMTI_EVENT_CLASS_PREPARE, true);
  if (is_first || before.walker != sampling_.walker) primer_->PrimeLoadedClasses(jni);
  StartTimers(jni, changes, is_first);
  StartJvmtiSamplers(jni, changes);
  for (const jvmtiEvent event : kEventsOfAnyRecording) SetEvent(jvmti_, event, true);
}

void JvmRecorder::StartTimers(JNIEnv* jni, const Changes& changes, bool is_first) {
  const Options& options = sampling_;
  // AsyncGetCallTrace refuses to walk without it.
  SetEvent(jvmti_, JVMTI_EVENT_CLASS_LOAD, Walks(options));
  if (changes.timers && Walks(options)) {
    traits_.TheWalker().Choose(WalkerFor(options));
    cpu_.Start({PeriodRange::Between(options.interval_min.count(), options.interval_max.count()),
                options.depth,
                options.native_frames,
                EngineFor(options),
                options.Has(Event::kCpu),
                {options.only_threads}});
  }
  if (changes.wall && options.Has(Event::kWall))
    wall_.Start(options.WallInterval().count(), options.depth);
  if (!is_first && !changes.timers && !(changes.wall && options.Has(Event::kWall))) return;
  const std::string why =
      thread_watch_->Start(jni, traits_.Tables(), hooks_.rename, {options.only_threads});
  if (!why.empty())
    thread_warnings_.Add("'onlythreads' sees a new name only after a moment (" + why + ")");
  if (is_first) labels_.Start(jni);
  cpu_.Scan();
}

void JvmRecorder::StartJvmtiSamplers(JNIEnv* jni, const Changes& changes) {
  const Options& options = sampling_;
  const bool has_live = options.Has(Event::kLive);
  if (changes.live && has_live) live_.Start();
  if (changes.heap && SamplesHeap(options)) {
    if (!allocations_.Acquire())
      throw std::runtime_error("another agent has taken the JVM's allocation sampler");
    allocations_.Start(jni, *threads_,
                       {options.alloc_interval, options.depth, options.Has(Event::kAlloc),
                        has_live ? &live_ : nullptr});
  }
  if (!options.Has(Event::kLock)) return;
  const std::string why = locks_.Start(jni, traits_.Tables(), hooks_.park,
                                       options.lock_threshold.count(), options.depth);
  if (!why.empty())
    lock_warnings_.Add("'lock' sees only monitors, not java.util.concurrent (" + why + ")");
}

void JvmRecorder::StopWatchingJvm(JNIEnv* jni) {
  log_.Guard([&] { thread_watch_->Stop(jni); });
  thread_warnings_.Clear();
  labels_.Stop();
  log_.Guard([&] {
    for (const jvmtiEvent event : kEventsOfAnyRecording) SetEvent(jvmti_, event, false);
    SetEvent(jvmti_, JVMTI_EVENT_CLASS_LOAD, false);
    SetEvent(jvmti_, JVMTI_EVENT_CLASS_PREPARE, false);
  });
}

std::vector<std::string> JvmRecorder::WarningsFor(const Options& options) const {
  std::vector<std::string> all;
  const auto add_if = [&](bool applies, const Warnings& warnings) {
    if (applies) std::ranges::move(warnings.All(), std::back_inserter(all));
  };
  add_if(Walks(options), timer_warnings_);
  add_if(options.Has(Event::kLock), lock_warnings_);
  add_if(!options.only_threads.empty(), thread_warnings_);
  return all;
}

int64_t JvmRecorder::LastStretchedNs(Event event) const {
  if (event == Event::kCpu) return cpu_.LastStretchedNs();
  if (event == Event::kWall) return wall_.LastStretchedNs();
  return InfoOf(event).unit == Unit::kBytes ? allocations_.LastStretchedNs() : 0;
}

void JvmRecorder::Describe(EventLedger& entry) const {
  entry.engine = entry.event == Event::kWall ? "clock" : "jvmti";
  if (entry.event == Event::kLock) entry.peak_interval = locks_.PeakThresholdNs();
  if (entry.event == Event::kCpu) {
    const bool timer = cpu_.Used(TimerKind::kTick);
    entry.engine =
        cpu_.Used(TimerKind::kPerf) ? (timer ? "perf+timer" : "perf") : (timer ? "timer" : "none");
  }
}

}  // namespace candor
