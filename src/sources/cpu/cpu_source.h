#pragma once

#include "src/signal/cpu_sampler.h"
#include "src/sources/event_source.h"

namespace candor {

// Runs the signal handler, which all need that look at running threads.
class CpuSource : public EventSource {
 public:
  explicit CpuSource(SourceHost& host);

  CpuSampler& Sampler() { return sampler_; }

  void SetCallbacks(jvmtiEventCallbacks& callbacks) override;
  std::string WhyNot(const SamplingOptions& options) const override;
  std::vector<Warning> Caveats(const SamplingOptions& options, bool is_launch) const override;
  bool IsWanted(const SamplingOptions& options) const override;
  bool MustRestart(const Change& change) const override;
  bool Prepare(const SamplingOptions& options) override;
  void Start(JNIEnv*, const SamplingOptions&) override { sampler_.Scan(); }
  void Stop(JNIEnv* jni, bool will_restart) override;
  Description Describe() const override;
  Meter MeterKind() const override { return Meter::kClock; }
  int64_t ReadMeter(JNIEnv*) override { return ReadClockNs(CLOCK_PROCESS_CPUTIME_ID); }
  void Amend(Profile& profile, const SamplingOptions& options, int64_t start_ns) const override;

  void Chore() override { sampler_.ScanIfDue(); }
  size_t MemorySize() const override { return sampler_.MemorySize(); }
  int64_t CpuTimeNs() const override { return sampler_.HandlerTimeNs(); }

  void OnClassSeen(std::string_view signature) override;
  void AddThread(pid_t tid, JNIEnv* jni, bool is_chosen) override {
    sampler_.AddJavaThread(tid, jni, is_chosen);
  }
  void ChooseThread(pid_t tid, JNIEnv*, bool is_chosen) override {
    sampler_.ChooseJavaThread(tid, is_chosen);
  }
  void RemoveThread(pid_t tid) override { sampler_.RemoveJavaThread(tid); }

 private:
  // From JDK 25 JFR's CPU-time sampler needs SIGPROF, and gives up if it has a handler already.
  bool JfrWantsSigprof() const { return Host().Traits().Jdk() >= 25; }

  CpuSampler sampler_;
  bool hears_class_loads_ = false;
};

}  // namespace candor
