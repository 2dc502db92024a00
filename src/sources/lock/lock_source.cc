#include "src/sources/event_source.h"
#include "src/sources/lock/lock_sampler.h"

namespace candor {

class LockSource : public EventSource {
 public:
  explicit LockSource(SourceHost& host)
      : EventSource(Event::kLock, host),
        sampler_(host.Traits(), host.RingOf(Event::kLock), host.LossesOf(Event::kLock)) {}

  void SetCallbacks(jvmtiEventCallbacks& callbacks) override {
    self = this;
    callbacks.MonitorContendedEnter = [](jvmtiEnv*, JNIEnv*, jthread, jobject) {
      LockSampler::OnMonitorContended();
    };
    callbacks.MonitorContendedEntered = [](jvmtiEnv*, JNIEnv* jni, jthread thread, jobject lock) {
      IfChosen([&] { self->sampler_.OnMonitorEntered(jni, thread, lock); });
    };
  }

  // Stopping would lose the waits that are under way.
  bool MustRestart(const Change&) const override { return false; }
  void Adapt(JNIEnv* jni, const SamplingOptions& options) override { Start(jni, options); }

  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    const std::string why =
        sampler_.Start(jni, Park, options.IntervalOf(Event::kLock), options.depth);
    if (why.empty()) return;
    Host().Warn(
        Event::kLock,
        {"monitors_only", "'lock' sees only monitors, not java.util.concurrent (" + why + ")"});
  }
  void Stop(JNIEnv* jni, bool) override { sampler_.Stop(jni); }

  Description Describe() const override { return {.peak_interval = sampler_.PeakThresholdNs()}; }

  void Amend(Profile& profile, const SamplingOptions&, int64_t) const override {
    if (profile.ledger.Find(Event::kLock) != nullptr && Host().Traits().HasRunVirtualThreads())
      profile.ledger.warnings.emplace_back(
          "virtual_threads", "'lock' does not see the waits of virtual threads", "lock");
  }

 private:
  template <typename Action>
  static void IfChosen(Action action) {
    if (self->Host().IsCurrentChosen()) self->Host().Own().RunBriefly(action);
  }

  static void Park(JNIEnv* jni, jobject unsafe, jboolean is_absolute, jlong time) {
    const int64_t start_ns = self->sampler_.Park(jni, unsafe, is_absolute, time);
    IfChosen([&] { self->sampler_.OnUnparked(jni, start_ns); });
  }

  static inline LockSource* self = nullptr;
  LockSampler sampler_;
};

template <>
std::unique_ptr<EventSource> MakeSource<LockSource>(SourceHost& host) {
  return std::make_unique<LockSource>(host);
}

}  // namespace candor
