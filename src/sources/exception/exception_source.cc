#include <memory>
#include <mutex>

#include "src/jvm/native_hook.h"
#include "src/profile/interner.h"
#include "src/record/budget.h"
#include "src/sources/event_source.h"
#include "src/sources/exception/constructor_hook.h"
#include "src/sources/stack_sample.h"
#include "src/sources/watch/watch.h"

namespace candor {

// Counts exceptions as they are made. JVMTI's own event needs a capability that can be had only at
// launch, and that has compiled code leave for the interpreter at every throw.
//
// Rewriting Throwable sees them all. But the first class to be rewritten in a JVM that has run for
// a while costs it all its compiled code. So there, unless it is forced, the hook is in the native
// method that fills in a stack trace, which a few kinds of exception do without.
class ExceptionSource : public EventSource {
 public:
  explicit ExceptionSource(SourceHost& host) : EventSource(Event::kException, host) { self = this; }

  bool MustRestart(const Change& change) const override {
    return !is_rewritten_ && change.after.IsForced(Event::kException) &&
           !change.before.IsForced(Event::kException);
  }

  void Adapt(JNIEnv*, const SamplingOptions& options) override {
    interval_ = options.IntervalOf(Event::kException);
  }

  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    Adapt(jni, options);
    {
      const std::lock_guard lock(budget_mutex_);
      budget_ = {};
      stretch_ = peak_stretch_ = 1;
    }
    is_rewritten_ = (Host().IsLaunching() || options.IsForced(Event::kException)) && Rewrite(jni);
    if (!is_rewritten_) HookStackTraces(jni);
    is_on_ = true;
  }

  void Stop(JNIEnv* jni, bool) override {
    is_on_ = false;
    if (constructors_) constructors_->Remove(jni, !Host().IsJvmEnding());
    if (stack_traces_) stack_traces_->Remove(jni);
  }

  // After a storm, rare exceptions would go on being passed over.
  void Chore() override {
    if (stretch_ > 1) Spend(0, NowNs());
  }

  Description Describe() const override {
    return {.engine = is_rewritten_ ? "bytecode" : "stack traces",
            .peak_interval = interval_ * peak_stretch_};
  }

 private:
  using FillFunction = jobject (*)(JNIEnv*, jthrowable, jint);

  bool Rewrite(JNIEnv* jni) try {
    if (!constructors_) constructors_.emplace(jni, jvm_, Made);
    constructors_->Install(jni);
    Host().RenewNames();
    return true;
  } catch (const std::runtime_error&) {
    return false;  // the ledger's engine says so
  }

  void HookStackTraces(JNIEnv* jni) {
    if (!stack_traces_) {
      // The JVM binds the method at its first call.
      const BootClass throwable(jni, jvm_.Tables(), "java/lang/Throwable");
      const LocalFrame frame(jni);
      jni->NewObject(throwable.Type(), throwable.Method(jni, "<init>", "()V"));
      CheckNoException(jni, "make an exception");
      stack_traces_.emplace(jni, jvm_.Tables(), jvm_.Jdk(),
                            NativeHook::Method{"java/lang/Throwable", "fillInStackTrace",
                                               "(I)Ljava/lang/Throwable;"});
    }
    stack_traces_->Install(jni, reinterpret_cast<void*>(Fill));
  }

  static void Made(JNIEnv* jni, jclass, jthrowable made, jthrowable cause) {
    self->constructors_->StoreCause(jni, made, cause);
    if (self->is_rewritten_) self->Count(jni, made);
  }

  static jobject Fill(JNIEnv* jni, jthrowable made, jint unused) {
    if (!self->is_rewritten_) self->Count(jni, made);
    return self->stack_traces_->Original<FillFunction>()(jni, made, unused);
  }

  // By chance, since every nth could be always of the same kind.
  void Count(JNIEnv* jni, jthrowable made) {
    thread_local uint64_t dice = MixBits{}(NowNs());
    dice = dice * 6364136223846793005 + 1442695040888963407;
    const int64_t interval = interval_ * stretch_;
    if (is_on_ && (__uint128_t{dice} * static_cast<uint64_t>(interval)) >> 64 == 0 &&
        Host().IsCurrentChosen())
      Host().Own().RunBriefly([&] { Record(jni, made, interval); });
  }

  void Record(JNIEnv* jni, jthrowable made, int64_t interval) {
    const LocalFrame frame(jni);
    jthread thread = nullptr;
    jvm_.Jvmti()->GetCurrentThread(&thread);
    StackSample sample(jvm_, jni, thread, Host().TheWatch().depth, jni->GetObjectClass(made));
    sample.DropLeaf();
    sample.header.weight = interval;
    sample.header.objects = static_cast<double>(interval);
    Host().Deliver(Event::kException, sample);

    // With the processor's part. It comes to about 12,000 shallow stacks a second at most.
    constexpr int64_t kCostOfSampleNs = 2000;
    constexpr int64_t kCostOfFrameNs = 60;
    Spend(kCostOfSampleNs + kCostOfFrameNs * sample.header.frame_count, sample.header.time_ns);
  }

  void Spend(int64_t cost_ns, int64_t now_ns) {
    constexpr double kShareOfCore = 0.03;
    const std::unique_lock lock(budget_mutex_, std::try_to_lock);
    if (!lock) return;
    budget_.Earn(now_ns - std::exchange(earned_until_ns_, now_ns), kShareOfCore);
    budget_.Spend(cost_ns);
    stretch_ = budget_.Stretch();
    peak_stretch_ = std::max<int>(peak_stretch_, stretch_);
  }

  static inline ExceptionSource* self = nullptr;

  const JvmTraits& jvm_ = Host().Traits();
  std::optional<ConstructorHook> constructors_;
  std::optional<NativeHook> stack_traces_;
  std::atomic<bool> is_on_{false}, is_rewritten_{false};
  std::atomic<int64_t> interval_{1};
  std::atomic<int> stretch_{1}, peak_stretch_{1};

  std::mutex budget_mutex_;
  Budget budget_;
  int64_t earned_until_ns_ = 0;
};

template <>
std::unique_ptr<EventSource> MakeSource<ExceptionSource>(SourceHost& host) {
  return std::make_unique<ExceptionSource>(host);
}

}  // namespace candor
