#pragma once

#include <jvmti.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "src/agent/combined_options.h"
#include "src/agent/jvm_traits.h"
#include "src/agent/meter_book.h"
#include "src/agent/recorder.h"
#include "src/agent/thread_watch.h"
#include "src/agent/warnings.h"
#include "src/jvm/agent_thread.h"
#include "src/jvm/class_primer.h"
#include "src/labels/label_keeper.h"
#include "src/sources/alloc/allocation_sampler.h"
#include "src/sources/lock/lock_sampler.h"

namespace candor {

class JvmCapture;

// Wires the samplers to the processor, and runs each for as long as some capture wants it. Never
// destroyed: callbacks and signals can come late.
class JvmRecorder : public Recorder {
 public:
  // What stands in for native methods of the JDK, as the samplers want them.
  struct Hooks {
    LockSampler::ParkFunction park;
    ThreadWatch::RenameFunction rename;
  };

  // Throws if this JVM cannot be profiled.
  JvmRecorder(JavaVM* vm, jvmtiEnv* jvmti, const Log& log, Hooks hooks);

  // Once the JVM is live, before any Start.
  void Prepare(JNIEnv* jni, bool is_attach);

  // Ends the processor's thread.
  void Shutdown();

  // For a Java thread.
  std::unique_ptr<Capture> NewCapture() override;
  std::optional<std::chrono::nanoseconds> Tick() override;
  void DumpHeap(const std::string& path) override;

  // For captures. Admit says why the event cannot be had, if so.
  std::string Admit(Event event, const Options& options);
  std::vector<std::string> Caveats(const Options& options) const;

  // Join returns the time from which the capture gets samples. `at_end` runs after its last one.
  int64_t Join(JvmCapture& capture, const Processor::Settings& settings);
  void Leave(JvmCapture& capture, const std::function<void()>& at_end);

  // All that the captures want, together.
  const Options& Sampling() const { return sampling_; }
  std::vector<std::string> WarningsFor(const Options& options) const;
  int64_t LastStretchedNs(Event event) const;  // when a Budget last lengthened its interval
  void Describe(EventLedger& entry) const;     // its engine and its peak interval
  Meters ReadMeters(const Options& options);
  bool CanMeterAllocations() const { return threads_->CanList(); }
  std::vector<Survivor> Survivors() { return live_.Survivors(CurrentJni()); }
  void RefreshThreadNames() { thread_watch_->Refresh(CurrentJni()); }
  Processor& TheProcessor() { return processor_; }

  // For the JVM's callbacks.
  JvmTraits& Traits() { return traits_; }
  ThreadWatch& Threads() { return *thread_watch_; }
  ClassPrimer& Classes() { return *primer_; }
  AllocationSampler& Allocations() { return allocations_; }
  LockSampler& Locks() { return locks_; }
  LabelKeeper& Labels() { return labels_; }
  void OnVmDeath(JNIEnv* jni);
  void OnGcStart();
  void OnGcFinish();

  bool IsDumpingHeap() const { return is_dumping_heap_; }

  // For time that Candor spent outside its signal handler and its processor.
  void AddOwnCpuTime(int64_t nanoseconds) { other_own_cpu_ns_ += nanoseconds; }

 private:
  // Which samplers must stop, if they run, and start anew, if they are wanted.
  struct Changes {
    bool timers, wall, heap, live;
  };

  JNIEnv* CurrentJni() const;
  void OnClassSeen(JNIEnv* jni, const ClassPrimer::Seen& type);
  Meters ReadClocks() const;
  void NoteMeters();
  size_t MetersMemorySize();

  // In samplers.cc.
  Changes ChangesTo(const Options& wanted, const JvmCapture& cause) const;
  void StopSamplers(const Changes& changes, const Options& wanted);
  void StartSamplers(const Changes& changes, Options wanted);
  void StartTimers(JNIEnv* jni, const Changes& changes, bool is_first);
  void StartJvmtiSamplers(JNIEnv* jni, const Changes& changes);
  void StopWatchingJvm(JNIEnv* jni);

  JavaVM* const vm_;
  jvmtiEnv* const jvmti_;
  const Log& log_;
  const Hooks hooks_;
  Warnings timer_warnings_, lock_warnings_, thread_warnings_;
  JvmTraits traits_;
  Processor processor_;
  CpuSampler cpu_;
  WallSampler wall_;
  LiveObjects live_;
  AllocationSampler allocations_;
  LockSampler locks_;
  LabelKeeper labels_{vm_, [this](LabelsNotice notice) { processor_.Post(std::move(notice)); }};
  std::optional<JavaThreads> threads_;
  std::optional<ThreadWatch> thread_watch_;
  std::optional<ClassPrimer> primer_;
  std::optional<AgentThread> processor_thread_;
  std::atomic<int64_t> other_own_cpu_ns_{0};
  std::atomic<int64_t> gc_start_ns_{0};
  std::atomic<bool> will_dump_heap_{false};
  std::atomic<bool> is_past_heap_dumps_{false};
  std::atomic<bool> is_dumping_heap_{false};
  pid_t launching_thread_ = 0;
  Processor::ProfileId last_id_ = 0;

  Options sampling_ = CombinedOptions({});
  bool is_unsettled_ = false;
  std::mutex captures_mutex_;          // for changing them, and for the processor's thread
  std::vector<JvmCapture*> captures_;  // that run, oldest first
};

}  // namespace candor
