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
namespace {

SignalHandler::Outlet OutletOf(Processor& processor, Event event) {
  return {processor.ChannelOf(event).ring, processor.ChannelOf(event).losses};
}

}  // namespace

JvmRecorder::JvmRecorder(JavaVM* vm, jvmtiEnv* jvmti, const Log& log, Hooks hooks)
    : vm_(vm),
      jvmti_(jvmti),
      log_(log),
      hooks_(hooks),
      timer_warnings_(log),
      lock_warnings_(log),
      thread_warnings_(log),
      traits_(vm, jvmti),
      processor_(jvmti, traits_.Stubs(),
                 {.chore =
                      [this] {
                        cpu_.ScanIfDue();
                        NoteMeters();
                      },
                  .memory_size =
                      [this] {
                        return cpu_.MemorySize() + traits_.MemorySize() + live_.MemorySize() +
                               MetersMemorySize();
                      }}),
      cpu_(traits_.TheWalker(), OutletOf(processor_, Event::kCpu),
           OutletOf(processor_, Event::kWall),
           {.thread = [this](ThreadNotice notice) { processor_.Post(std::move(notice)); },
            .warning = [this](const std::string& warning) { timer_warnings_.Add(warning); }}),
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

std::unique_ptr<Capture> JvmRecorder::NewCapture() {
  return std::make_unique<JvmCapture>(*this, ++last_id_, log_);
}

std::string JvmRecorder::Admit(Event event, const Options& options) {
  std::string why = traits_.WhyNot(event, options);
  if (why.empty() && InfoOf(event).unit == Unit::kBytes && !allocations_.Acquire()) {
    why.append("'").append(InfoOf(event).name);
    why += "' cannot run, as another agent holds the JVM's allocation sampler";
  }
  return why;
}

std::vector<std::string> JvmRecorder::Caveats(const Options& options) const {
  return traits_.Caveats(options, CurrentTid() == launching_thread_);
}

Meters JvmRecorder::ReadClocks() const {
  return {NowNs(), ReadClockNs(CLOCK_PROCESS_CPUTIME_ID),
          cpu_.HandlerTimeNs() + wall_.CpuTimeNs() + processor_thread_->CpuTimeNs() +
              other_own_cpu_ns_};
}

Meters JvmRecorder::ReadMeters(const Options& options) {
  Meters meters = ReadClocks();
  if (!options.Has(Event::kAlloc)) return meters;
  if (const auto bytes = threads_->AllocatedBytes(CurrentJni()))
    meters.allocated_bytes = *bytes - live_.WitnessBytes();
  return meters;
}

void JvmRecorder::NoteMeters() {
  const std::lock_guard lock(captures_mutex_);
  for (JvmCapture* const capture : captures_) {
    if (capture->TheMeters().WantsReading(NowNs())) capture->TheMeters().Note(ReadClocks());
  }
}

size_t JvmRecorder::MetersMemorySize() {
  const std::lock_guard lock(captures_mutex_);
  size_t size = 0;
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
    processor_.Post(Span{start_ns, NowNs() - start_ns, SpanKind::kGcPause});
}

JNIEnv* JvmRecorder::CurrentJni() const {
  void* jni = nullptr;
  vm_->GetEnv(&jni, JNI_VERSION_1_6);
  return static_cast<JNIEnv*>(jni);
}

}  // namespace candor
