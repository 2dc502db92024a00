// The one source file of the made-up event. A ticket is a call of Object.wait, and its queue is
// named after the timeout.

#include <atomic>

#include "src/jvm/owners.h"
#include "src/sources/event_source.h"
#include "src/sources/stack_sample.h"

namespace candor {

class TicketSource : public EventSource {
 public:
  explicit TicketSource(SourceHost& host) : EventSource(FindEvent("tickets")->event, host) {}

  void SetCallbacks(jvmtiEventCallbacks& callbacks) override {
    self = this;
    callbacks.MonitorWait = [](jvmtiEnv*, JNIEnv* jni, jthread thread, jobject, jlong timeout) {
      if (timeout != 1 && timeout != 2) return;
      self->Host().Own().RunBriefly([&] { self->Draw(jni, thread, timeout); });
    };
  }

  void Start(JNIEnv*, const SamplingOptions& options) override {
    depth_ = options.depth;
    jvmtiCapabilities capabilities{};
    capabilities.can_generate_monitor_events = 1;
    Check(Host().Traits().Jvmti()->AddCapabilities(&capabilities), "report waits");
    SetEvent(Host().Traits().Jvmti(), JVMTI_EVENT_MONITOR_WAIT, true);
  }
  void Stop(JNIEnv*, bool) override {
    Host().Traits().Jvmti()->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_MONITOR_WAIT,
                                                      nullptr);
  }

  Meter MeterKind() const override { return Meter::kClock; }
  int64_t ReadMeter(JNIEnv*) override { return drawn_; }

 private:
  void Draw(JNIEnv* jni, jthread thread, jlong timeout) {
    ++drawn_;
    StackSample sample(Host().Traits(), jni, thread, depth_, timeout == 1 ? "north gate" : "south");
    sample.header.weight = 1;
    sample.header.objects = 1;
    Host().Deliver(TheEvent(), sample);
  }

  static inline TicketSource* self = nullptr;
  std::atomic<int> depth_{0};
  std::atomic<int64_t> drawn_{0};
};

template <>
std::unique_ptr<EventSource> MakeSource<TicketSource>(SourceHost& host) {
  return std::make_unique<TicketSource>(host);
}

}  // namespace candor
