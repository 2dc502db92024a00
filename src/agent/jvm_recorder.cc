#include "src/agent/jvm_recorder.h"

#include <algorithm>
#include <stdexcept>
#include <thread>
#include <utility>

#include "src/agent/java_api.h"
#include "src/agent/jvm_capture.h"
#include "src/base/clock.h"
#include "src/base/scope_guard.h"
#include "src/jvm/heap_dump.h"
#include "src/jvm/owners.h"

namespace candor {

JvmRecorder::JvmRecorder(JavaVM* vm, jvmtiEnv* jvmti, const Log& log,
                         ThreadWatch::RenameFunction rename)
    : vm_(vm),
      jvmti_(jvmti),
      log_(log),
      rename_(rename),
      traits_(vm, jvmti),
      processor_(jvmti, traits_.Stubs(),
                 {.chore =
                      [this] {
                        sources_.ForEach([](EventSource& source) { source.Chore(); });
                        NoteMeters();
                        pauses_.Poll();
                      },
                  .memory_size = [this] { return MemorySize(); }}) {
  sources_.Fill(*this);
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
  if (traits_.TheWalker().HasTables()) watch_.monitors.emplace(traits_, watch_.roster);
  thread_watch_.emplace(jvmti_, *threads_, processor_, sources_, watch_.roster);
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

std::unique_ptr<Capture> JvmRecorder::NewCapture() {
  return std::make_unique<JvmCapture>(*this, ++last_id_, log_);
}

std::vector<Warning> JvmRecorder::Caveats(const SamplingOptions& options) const {
  std::vector<Warning> all;
  sources_.ForEach([&](const EventSource& source) {
    if (!source.IsWanted(options)) return;
    std::ranges::move(source.Caveats(options, IsLaunching()), std::back_inserter(all));
  });
  return all;
}

Meters JvmRecorder::ReadClocks() const {
  Meters meters{NowNs(),
                processor_thread_->CpuTimeNs() + own_time_.TotalNs() + watch_.lookout.CpuTimeNs()};
  sources_.ForEach([&](EventSource& source) {
    meters.own_cpu_ns += source.CpuTimeNs();
    if (source.MeterKind() == EventSource::Meter::kClock)
      meters.totals.at(MeterOf(source.TheEvent())) = source.ReadMeter(nullptr);
  });
  return meters;
}

Meters JvmRecorder::ReadMeters(const SamplingOptions& options) {
  Meters meters = ReadClocks();
  for (const Event event : options.events) {
    if (SourceOf(event).MeterKind() == EventSource::Meter::kJvm)
      meters.totals.at(MeterOf(event)) = SourceOf(event).ReadMeter(CurrentJni());
  }
  return meters;
}

void JvmRecorder::NoteMeters() {
  const std::lock_guard lock(captures_mutex_);
  for (JvmCapture* const capture : captures_) {
    if (capture->TheMeters().WantsReading(NowNs())) capture->TheMeters().Note(ReadClocks());
  }
}

size_t JvmRecorder::MemorySize() {
  size_t size = traits_.MemorySize();
  sources_.ForEach([&](const EventSource& source) { size += source.MemorySize(); });
  const std::lock_guard lock(captures_mutex_);
  for (JvmCapture* const capture : captures_) size += capture->TheMeters().MemorySize();
  return size;
}

// Nothing tells when one thread renames another.
std::optional<std::chrono::nanoseconds> JvmRecorder::Tick() {
  if (captures_.empty()) return std::nullopt;
  constexpr int64_t kRestForEachNsSpent = 200;
  const int64_t start_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  thread_watch_->Refresh(CurrentJni());
  const std::chrono::nanoseconds spent(ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - start_ns);
  for (JvmCapture* const capture : captures_) capture->NoteVitalsIfDue();
  return std::max<std::chrono::nanoseconds>(spent * kRestForEachNsSpent,
                                            std::chrono::milliseconds(100));
}

void JvmRecorder::DumpHeap(const std::string& path) {
  is_dumping_heap_ = true;
  const ScopeGuard done([this] { is_dumping_heap_ = false; });
  if (is_past_heap_dumps_) throw std::runtime_error("the JVM is ending");
  candor::DumpHeap(CurrentJni(), path);
}

void JvmRecorder::OnClassSeen(JNIEnv* jni, const ClassPrimer::Seen& type) {
  if (type.signature == kJavaApiBridge) {
    type.is_new ? BindJavaApi(jni, type.reference) : CollectLabels(jvmti_, jni, type.reference);
  }
  watch_.survey.OnClassSeen(type.signature);
  sources_.ForEach([&](EventSource& source) { source.OnClassSeen(type.signature); });
}

// A heap dump needs a collection.
void JvmRecorder::OnVmDeath(JNIEnv* jni) {
  if (will_dump_heap_) return;
  is_past_heap_dumps_ = true;
  if (!is_dumping_heap_) traits_.TheHeap().HoldCollectionsForExit(jni);
}

JNIEnv* JvmRecorder::CurrentJni() const {
  void* jni = nullptr;
  vm_->GetEnv(&jni, JNI_VERSION_1_6);
  return static_cast<JNIEnv*>(jni);
}

}  // namespace candor
