#pragma once

#include <jvmti.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "src/agent/log.h"
#include "src/agent/recorder.h"
#include "src/events/allocation_sampler.h"
#include "src/events/lock_sampler.h"
#include "src/jvm/agent_thread.h"
#include "src/jvm/class_primer.h"
#include "src/jvm/java_threads.h"
#include "src/jvm/vm_flags.h"
#include "src/processor/processor.h"
#include "src/signal/wall_sampler.h"

namespace candor {

// Wires the samplers to the processor, and switches the JVM's events on for a recording and off
// after it. Never destroyed: callbacks and signals can come late.
class JvmRecorder : public Recorder {
 public:
  // `park` is as LockSampler::Start wants it. Throws if this JVM cannot be profiled.
  JvmRecorder(JavaVM* vm, jvmtiEnv* jvmti, const Log& log, ParkHook::Park park);

  // Once the JVM is live, before any Start. At a launch DynamicCodeGenerated is on already.
  void Prepare(JNIEnv* jni, bool is_attach);

  // Ends the processor's thread.
  void Shutdown();

  // Empty if this JVM has the event.
  std::string WhyNot(Event event) const;

  // For a Java thread.
  std::vector<Refusal> Start(const Options& options, bool resume) override;
  void Stop() override;
  Profile Snapshot() override;

  // The JVM's callbacks.
  void OnThreadStart(JNIEnv* jni, jthread thread);
  void OnThreadEnd(JNIEnv* jni, jthread thread);
  void OnClassPrepare(JNIEnv* jni, jclass prepared) { primer_->Prime(jni, prepared); }
  void OnStub(const char* name, uintptr_t start, jint size);
  void OnAllocation(JNIEnv* jni, jobject object, jclass type, jlong size) {
    allocations_.OnAllocation(jni, object, type, size);
  }

  LockSampler& Locks() { return locks_; }

  // For time that Candor spent outside its signal handler and its processor.
  void AddOwnCpuTime(int64_t nanoseconds) { other_own_cpu_ns_ += nanoseconds; }

 private:
  // Readings of counters that only grow.
  struct Meters {
    Meters operator+(const Meters& other) const;
    Meters operator-(const Meters& other) const;

    int64_t wall_ns = 0;
    int64_t process_cpu_ns = 0;
    int64_t own_cpu_ns = 0;
    int64_t allocated_bytes = 0;
  };

  JNIEnv* CurrentJni() const;
  void StartSamplers(JNIEnv* jni, bool resume);
  void StartLocks(JNIEnv* jni);
  void Describe(EventLedger& entry, const Meters& meters) const;
  void ReplayStubs();
  void ReadTables();
  Walker::Choice ChosenWalker() const;
  void WarnOfJvmSettings();
  void AddThread(const JavaThreads::Info& thread);
  void RefreshThreadNames(JNIEnv* jni);
  Meters ReadMeters(JNIEnv* jni);
  std::string CpuEngine() const;
  void Warn(const std::string& warning);

  JavaVM* const vm_;
  jvmtiEnv* const jvmti_;
  const Log& log_;
  const VmTables tables_;
  const DebugInfo debug_info_;
  bool is_attached_ = false;
  std::atomic<pid_t> replaying_thread_{0};
  StubNames stubs_;
  ZeroedPages decode_cache_{sizeof(DecodeCache)};
  Walker walker_;
  std::string why_no_tables_;
  Processor processor_;
  CpuSampler cpu_;
  WallSampler wall_;
  LiveObjects live_;
  AllocationSampler allocations_;
  LockSampler locks_;
  const ParkHook::Park park_;
  std::optional<JavaThreads> threads_;
  std::optional<ClassPrimer> primer_;
  std::optional<AgentThread> processor_thread_;
  std::atomic<int64_t> other_own_cpu_ns_{0};

  // Of the profile that the processor holds.
  Options options_;  // with only the events that the JVM gave
  Meters earlier_runs_;
  std::optional<Meters> at_start_;  // while recording
  std::mutex warnings_mutex_;
  std::vector<std::string> warnings_;
};

}  // namespace candor
