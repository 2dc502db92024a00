#pragma once

#include <jvmti.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "src/agent/combined_options.h"
#include "src/agent/heap_examiner.h"
#include "src/agent/jvm_facts.h"
#include "src/agent/meter_book.h"
#include "src/agent/pause_watch.h"
#include "src/agent/recorder.h"
#include "src/agent/source_set.h"
#include "src/agent/thread_watch.h"
#include "src/agent/vitals_reader.h"
#include "src/agent/warnings.h"
#include "src/base/clock.h"
#include "src/jvm/agent_thread.h"
#include "src/jvm/class_primer.h"
#include "src/labels/label_keeper.h"

namespace candor {

class JvmCapture;

// Wires the sources to the processor, and runs each for as long as some capture wants it. Never
// destroyed: callbacks and signals can come late.
class JvmRecorder : public Recorder, public SourceHost {
 public:
  // Throws if this JVM cannot be profiled.
  JvmRecorder(JavaVM* vm, jvmtiEnv* jvmti, const Log& log, ThreadWatch::RenameFunction rename);

  // Once the JVM is live, before any Start.
  void Prepare(JNIEnv* jni, bool is_attach);

  // Ends the processor's thread.
  void Shutdown();

  // For a Java thread.
  std::unique_ptr<Capture> NewCapture() override;
  std::optional<std::chrono::nanoseconds> Tick() override;
  void DumpHeap(const std::string& path) override;

  // For the sources.
  JvmTraits& Traits() override { return traits_; }
  OwnTime& Own() override { return own_time_; }
  Watch& TheWatch() override { return watch_; }
  EventSource& SourceOf(Event event) override { return sources_.Of(event); }
  Ring& RingOf(Event event) override { return processor_.ChannelOf(event).ring; }
  Losses& LossesOf(Event event) override { return processor_.ChannelOf(event).losses; }
  void Post(ThreadNotice notice) override { processor_.Post(std::move(notice)); }
  void Post(ForgottenObjects notice) override { processor_.Post(std::move(notice)); }
  void Post(Span span) override { processor_.Post(std::move(span)); }
  void RenewNames() override { processor_.RenewNames(); }
  JNIEnv* CurrentJni() const override;
  bool IsJvmEnding() const override { return is_jvm_ending_; }
  bool IsLaunching() const override { return CurrentTid() == launching_thread_; }
  int64_t HeapExaminedAtNs() const override { return pauses_.HeapExaminedAtNs(); }
  void Warn(Event event, const Warning& warning) override { sources_.Warn(event, warning); }
  bool IsCurrentChosen() const override { return thread_watch_->IsCurrentChosen(); }

  // For captures.
  SourceSet& Sources() { return sources_; }
  const JvmFacts& Facts() const { return facts_; }
  std::vector<Warning> Caveats(const SamplingOptions& options) const;

  // Join returns the time from which the capture gets samples. `at_end` runs after its last one.
  int64_t Join(JvmCapture& capture, const Processor::Settings& settings);
  void Leave(JvmCapture& capture, const std::function<void()>& at_end);

  // Hands the calls that have ended to the captures that trace.
  void ShareOutCalls();

  // All that the captures want, together.
  const SamplingOptions& Sampling() const { return sampling_; }
  std::vector<Warning> WarningsFor(const SamplingOptions& options) const;
  Meters ReadMeters(const SamplingOptions& options);
  VitalsReader& TheVitals() { return vitals_; }
  HeapExaminer& Examiner() { return examiner_; }
  void RefreshThreadNames() { thread_watch_->Refresh(CurrentJni()); }
  Processor& TheProcessor() { return processor_; }

  // For the JVM's callbacks.
  ThreadWatch& Threads() { return *thread_watch_; }
  ClassPrimer& Classes() { return *primer_; }
  LabelKeeper& Labels() { return labels_; }
  void OnVmDeath(JNIEnv* jni);
  void OnExit() { is_jvm_ending_ = true; }
  PauseWatch& Pauses() { return pauses_; }

  bool IsDumpingHeap() const { return is_dumping_heap_; }

 private:
  void OnClassSeen(JNIEnv* jni, const ClassPrimer::Seen& type);
  Meters ReadClocks() const;
  void NoteMeters();
  size_t MemorySize();

  // In joining.cc.
  void StopSources(const SamplingOptions& wanted, const JvmCapture& cause);
  void StartSources(SamplingOptions wanted);
  void WatchThreads(JNIEnv* jni);
  void StopWatchingJvm(JNIEnv* jni);

  JavaVM* const vm_;
  jvmtiEnv* const jvmti_;
  const Log& log_;
  const ThreadWatch::RenameFunction rename_;
  Warnings thread_warnings_{log_};
  OwnTime own_time_{
      [this](const std::exception& error) { log_.Write(LogLevel::kError, error.what()); }};
  JvmTraits traits_;
  const JvmFacts facts_{jvmti_, traits_.Tables()};
  Processor processor_;
  Watch watch_{*this};
  SourceSet sources_{log_};
  LabelKeeper labels_{vm_, [this](LabelsNotice notice) { processor_.Post(std::move(notice)); }};
  std::optional<JavaThreads> threads_;
  std::optional<ThreadWatch> thread_watch_;
  std::optional<ClassPrimer> primer_;
  std::optional<AgentThread> processor_thread_;
  PauseWatch pauses_{[this](Span span) { processor_.Post(std::move(span)); }};
  VitalsReader vitals_{*this};
  HeapExaminer examiner_{jvmti_, traits_, pauses_};
  std::atomic<bool> is_jvm_ending_{false};
  std::atomic<bool> will_dump_heap_{false};
  std::atomic<bool> is_past_heap_dumps_{false};
  std::atomic<bool> is_dumping_heap_{false};
  pid_t launching_thread_ = 0;
  Processor::ProfileId last_id_ = 0;

  SamplingOptions sampling_ = CombinedOptions({});
  std::mutex captures_mutex_;          // for changing them, and for the processor's thread
  std::vector<JvmCapture*> captures_;  // that run, oldest first
};

}  // namespace candor
