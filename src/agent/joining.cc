// How a JvmRecorder keeps its sources in step with the captures that run.

#include <algorithm>
#include <utility>

#include "src/agent/jvm_capture.h"
#include "src/base/clock.h"
#include "src/jvm/owners.h"
#include "src/signal/thread_filter.h"

namespace candor {
namespace {

constexpr std::array kEventsOfAnyRecording = {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
                                              JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                              JVMTI_EVENT_DATA_DUMP_REQUEST};

ClassPrimer::Walkers WalkersFor(const SamplingOptions& options, const Walker& walker) {
  using enum ClassPrimer::Walkers;
  if (walker.CodeCache().end == 0) return kOnlyAsgct;
  return options.walker == WalkerChoice::kAsgct ? kMostlyAsgct : kMostlyTables;
}

SamplingOptions WantedBy(const std::vector<JvmCapture*>& captures) {
  std::vector<const Options*> each;
  each.reserve(captures.size());
  for (const JvmCapture* const capture : captures) each.push_back(&capture->Granted());
  return CombinedOptions(each);
}

Intake::Rules IntakeOf(const SamplingOptions& own, const SamplingOptions& sampling) {
  Intake::Rules rules;
  for (const Event event : own.events) {
    const int64_t interval = own.IntervalOf(event);
    const bool is_thinned = !InfoOf(event).IsGauge() && interval > sampling.IntervalOf(event);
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
  ShareOutCalls();
  std::vector<JvmCapture*> all = captures_;
  all.push_back(&capture);
  SamplingOptions wanted = WantedBy(all);
  StopSources(wanted, capture);
  {
    const std::lock_guard lock(captures_mutex_);
    captures_ = all;
  }
  // If any of this throws, the capture leaves, and that starts what the others want.
  processor_.Begin(capture.Id(), settings, IntakeOf(capture.Granted(), wanted));
  const int64_t begun_ns = NowNs();
  StartSources(std::move(wanted));
  return begun_ns;
}

void JvmRecorder::Leave(JvmCapture& capture, const std::function<void()>& at_end) {
  std::vector<JvmCapture*> others = captures_;
  std::erase(others, &capture);
  SamplingOptions wanted = WantedBy(others);
  StopSources(wanted, capture);
  log_.Guard([&] { ShareOutCalls(); });
  if (others.empty()) pauses_.Stop();
  at_end();
  {
    const std::lock_guard lock(captures_mutex_);
    captures_ = others;
  }
  if (others.empty()) StopWatchingJvm(CurrentJni());
  log_.Guard([&] { processor_.End(capture.Id()); });
  log_.Guard([&] { StartSources(std::move(wanted)); });
}

void JvmRecorder::ShareOutCalls() {
  for (const Event event : sampling_.events) {
    if (!InfoOf(event).has_calls) continue;
    const Calls calls = SourceOf(event).TakeCalls();
    for (JvmCapture* const capture : captures_) {
      if (capture->Granted().Has(event)) capture->TheCalls().Add(calls);
    }
  }
}

void JvmRecorder::StopSources(const SamplingOptions& wanted, const JvmCapture& cause) {
  sources_.Stop(CurrentJni(), {sampling_, wanted, cause.Granted()}, [&] {
    for (JvmCapture* const capture : captures_) capture->HearSources();
  });
}

// Methods get their ids before any sample can need them, and each event is on before the sweep over
// what came before it.
void JvmRecorder::StartSources(SamplingOptions wanted) {
  const SamplingOptions before = std::exchange(sampling_, std::move(wanted));
  if (captures_.empty()) return;
  will_dump_heap_ =
      std::ranges::any_of(captures_, [](JvmCapture* one) { return one->Granted().dumps_heap; });
  JNIEnv* const jni = CurrentJni();
  const bool is_first = before.events.empty();
  for (const JvmCapture* const capture : captures_) {
    if (!is_first) processor_.SetIntake(capture->Id(), IntakeOf(capture->Granted(), sampling_));
  }
  watch_.depth = sampling_.depth;
  watch_.groups.Choose({sampling_.only_threads});
  if (is_first) pauses_.Prepare(traits_.Tables(), traits_.Jdk());
  primer_->Configure(WalkersFor(sampling_, traits_.TheWalker()), sampling_.memory);
  SetEvent(jvmti_, JVMTI_EVENT_CLASS_PREPARE, true);
  if (is_first || before.walker != sampling_.walker) primer_->PrimeLoadedClasses(jni);
  sources_.Start(jni, sampling_, [&](bool is_needed) {
    if (is_needed || is_first || before.only_threads != sampling_.only_threads) WatchThreads(jni);
    if (is_first) labels_.Start(jni);
  });
  for (const jvmtiEvent event : kEventsOfAnyRecording) SetEvent(jvmti_, event, true);
}

void JvmRecorder::WatchThreads(JNIEnv* jni) {
  const std::string why =
      thread_watch_->Start(jni, traits_.Tables(), rename_, {sampling_.only_threads});
  if (!why.empty())
    thread_warnings_.Add(
        {"late_thread_names", "'onlythreads' sees a new name only after a moment (" + why + ")"});
}

void JvmRecorder::StopWatchingJvm(JNIEnv* jni) {
  log_.Guard([&] { thread_watch_->Stop(jni); });
  thread_warnings_.Clear();
  labels_.Stop();
  log_.Guard([&] {
    for (const jvmtiEvent event : kEventsOfAnyRecording) SetEvent(jvmti_, event, false);
    SetEvent(jvmti_, JVMTI_EVENT_CLASS_PREPARE, false);
  });
}

std::vector<Warning> JvmRecorder::WarningsFor(const SamplingOptions& options) const {
  std::vector<Warning> all = sources_.WarningsFor(options);
  if (!options.only_threads.empty())
    std::ranges::move(thread_warnings_.All(), std::back_inserter(all));
  return all;
}

}  // namespace candor
