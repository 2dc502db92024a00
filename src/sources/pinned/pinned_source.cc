#include <algorithm>
#include <memory>

#include "src/signal/task_list.h"
#include "src/sources/event_source.h"
#include "src/sources/watch/watch.h"

namespace candor {

// Looks at each carrier in turn, for a virtual thread that waits without having left it.
class PinnedSource : public EventSource {
 public:
  explicit PinnedSource(SourceHost& host) : EventSource(Event::kPinned, host) {}

  std::string WhyNot(const SamplingOptions&) const override {
    if (Host().Traits().Jdk() < 21) return "'pinned' needs virtual threads, and so JDK 21 or later";
    return WhyNoTables(Host().Traits(), Event::kPinned);
  }

  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    interval_ns_ = std::max<int64_t>(options.IntervalOf(Event::kPinned), 1);
    watch_.lookout.Start(jni);
    if (Host().Traits().HasRunVirtualThreads()) watch_.lookout.Schedule(job_, interval_ns_);
  }

  void OnClassSeen(std::string_view signature) override {
    if (signature == kCarrierSignature) watch_.lookout.Schedule(job_, interval_ns_);
  }

  void Stop(JNIEnv*, bool) override {
    interval_ns_ = 0;
    watch_.lookout.Dismiss(job_);
  }

  Description Describe() const override { return {.engine = "clock"}; }

 private:
  void Look(JNIEnv* jni, int64_t elapsed_ns) {
    const VirtualThreads* const threads = watch_.survey.Threads(jni);
    if (threads == nullptr) return;
    watch_.roster.ForEach([&](Member& carrier) {
      jthread thread = carrier.is_chosen ? threads->MountedOn(jni, carrier) : nullptr;
      if (thread == nullptr) return;
      const bool is_parked = threads->StateOf(jni, thread) == VirtualThreads::State::kPinned;
      std::string_view reason = is_parked ? "" : WhyStill(carrier);
      if (!is_parked && reason.empty()) return;
      std::optional<SeenStack> stack = onlooker_.FromOutside(carrier);
      if (!stack) return;
      // Only Java's own trace tells an initializer from a monitor.
      if (stack->outcome == Outcome::kFrozen || (is_parked && Host().Traits().Jdk() < 24))
        stack = watch_.survey.Stacks().Read(jni, thread).value_or(*stack);
      if (is_parked) reason = WhyPinned(*stack);
      Host().Deliver(Event::kPinned, SampleRecord{{.time_ns = NowNs(),
                                                   .weight = elapsed_ns,
                                                   .tid = carrier.tid,
                                                   .outcome = stack->outcome,
                                                   .labels = stack->labels},
                                                  stack->frames,
                                                  reason});
    });
  }

  // Empty if it runs, or waits for the JVM.
  std::string_view WhyStill(Member& carrier) const {
    std::string_view reason;
    bool is_in_native = false;
    watch_.roster.While(carrier, [&](JNIEnv* jni) {
      if (Host().Traits().TheWalker().RunsJava(jni)) return;
      is_in_native = Host().Traits().TheWalker().RunsNative(jni);
      if (watch_.monitors->PendingOf(jni) != 0) reason = "entering a monitor";
      if (watch_.monitors->IsInObjectWait(jni)) reason = "Object.wait";
    });
    if (reason.empty() && !is_in_native) return "";
    // From JDK 24 a thread passes through the first two on its way off the carrier.
    if (TaskList::IsRunnable(carrier.tid)) return "";
    return reason.empty() ? "blocked in native code" : reason;
  }

  std::string_view WhyPinned(const SeenStack& stack) const {
    const bool has_native = stack.frames.size() > 1 &&
                            std::ranges::any_of(stack.frames.subspan(1), [](const RawFrame& frame) {
                              return frame.bci < 0;
                            });
    const bool monitors_pin = Host().Traits().Jdk() < 24;
    if (monitors_pin && watch_.survey.Stacks().HadInitializer()) return "class initializer";
    if (has_native) return "native frame";
    return monitors_pin ? "synchronized" : "class initializer";
  }

  Watch& watch_ = Host().TheWatch();
  Lookout::Job& job_ =
      watch_.lookout.Enlist([this](JNIEnv* jni, int64_t elapsed_ns) { Look(jni, elapsed_ns); });
  Onlooker onlooker_{Host()};
  std::atomic<int64_t> interval_ns_{0};  // zero while stopped
};

template <>
std::unique_ptr<EventSource> MakeSource<PinnedSource>(SourceHost& host) {
  return std::make_unique<PinnedSource>(host);
}

}  // namespace candor
