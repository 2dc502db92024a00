#include <algorithm>
#include <cmath>

#include "src/base/clock.h"
#include "src/jvm/method_names.h"
#include "src/jvm/retransform.h"
#include "src/sources/event_source.h"
#include "src/sources/stack_sample.h"
#include "src/sources/trace/hook_class.h"
#include "src/sources/trace/instrumenter.h"
#include "src/sources/wait_thinner.h"

namespace candor {

// Counts every call of the methods that patterns match. Its samples are the slow calls.
class TraceSource : public EventSource {
 public:
  explicit TraceSource(SourceHost& host)
      : EventSource(Event::kTrace, host),
        jvm_(host.Traits()),
        instrumenter_(jvm_.Jvmti(), jvm_.Jdk(), methods_) {}

  void SetCallbacks(jvmtiEventCallbacks& callbacks) override {
    self = this;
    callbacks.ClassFileLoadHook = [](jvmtiEnv* jvmti, JNIEnv* jni, jclass redefined, jobject loader,
                                     const char* name, jobject, jint size,
                                     const unsigned char* file, jint* new_size,
                                     unsigned char** new_file) {
      self->Host().Own().RunBriefly([&] {
        if (SpoilIfOvertaken(jvmti, jni, redefined, new_size, new_file)) return;
        const std::string_view bytes(reinterpret_cast<const char*>(file), size);
        const std::string rewritten = self->instrumenter_.Rewrite(
            name != nullptr ? name : classfile::NameOfClass(bytes), loader == nullptr, bytes);
        if (rewritten.empty()) return;
        Check(jvmti->Allocate(std::ssize(rewritten), new_file), "make room for a class");
        std::ranges::copy(rewritten, *new_file);
        *new_size = static_cast<jint>(rewritten.size());
      });
    };
  }

  std::string WhyNot(const SamplingOptions& options) const override {
    if (options.traces.empty()) return "'trace' needs the methods, as in trace=com.shop.Cart.*";
    if (!patterns_.empty()) {
      return patterns_ == options.traces ? ""
                                         : "'trace' cannot run, as another recording traces other "
                                           "methods, or with other thresholds";
    }
    JNIEnv* const jni = Host().CurrentJni();
    if (jni == nullptr || !jvm_.IsLive()) return "";
    if (jvm_.Jdk() >= 21 && !jvm_.Threads().CanList())
      return "'trace' cannot run, as this JVM's tables are unfamiliar";
    if (!instrumenter_.MatchTooMany(jni, options.traces)) return "";
    return "'trace' cannot run, as over 2,000 methods match; narrow the pattern, or give cpu=times";
  }

  bool MustRestart(const Change&) const override { return false; }
  void Adapt(JNIEnv*, const SamplingOptions& options) override { depth_ = options.depth; }

  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    if (!hook_class_) DefineHooks(jni);
    // On a timeline of every call, the two clocks' offset could put one outside its caller.
    counter_.Clock().Choose(options.IntervalOf(Event::kTrace) > 0);
    const bool takes_cost_out = std::ranges::any_of(options.traces, &TracePattern::is_times);
    if (takes_cost_out || cost_.whole_ns == 0)
      cost_ = hook_class_->Measure(jni, methods_, counter_, takes_cost_out ? 100 : 10);
    taken_out_ = takes_cost_out ? cost_ : HookCost();
    counter_.SetCost(taken_out_);
    depth_ = options.depth;
    untimed_before_ = counter_.Untimed();
    thinner_.Start(options.IntervalOf(Event::kTrace));
    patterns_ = options.traces;
    instrumenter_.Start(jni, patterns_);
    Host().RenewNames();
  }

  void Stop(JNIEnv* jni, bool) override {
    if (std::exchange(patterns_, {}).empty()) return;
    instrumenter_.Stop(jni, !Host().IsJvmEnding());
    counter_.ForgetOpenCalls();
    Host().RenewNames();
  }

  Description Describe() const override {
    return {.engine = "bytecode", .peak_interval = thinner_.PeakThresholdNs()};
  }

  Calls TakeCalls() override {
    Calls calls;
    for (auto& [id, counted] : counter_.Take()) {
      hooks_ns_ += counted.count * cost_.whole_ns;
      // Less the tracer's cost, the time of a tiny method can come out below nothing.
      counted.self_ns = std::max<int64_t>(counted.self_ns, 0);
      counted.total_ns = std::max<int64_t>(counted.total_ns, 0);
      calls.by_method.emplace(methods_.At(id)->name, std::move(counted));
    }
    instrumenter_.Describe(calls);
    calls.taken_out_ns = taken_out_.whole_ns;
    return calls;
  }

  std::vector<Warning> Verdicts(JNIEnv* jni) const override {
    std::vector<Warning> warnings = instrumenter_.Shortfalls(jni);
    if (const int64_t untimed = counter_.Untimed() - untimed_before_; untimed > 0) {
      warnings.emplace_back(
          "untimed_calls",
          std::to_string(untimed) +
              " traced calls were counted but not timed, as too many were under way",
          "trace", Warning::Numbers{{"calls", untimed}});
    }
    return warnings;
  }

  size_t MemorySize() const override { return methods_.MemorySize() + counter_.MemorySize(); }
  int64_t CpuTimeNs() const override { return hooks_ns_; }
  void RemoveThread(pid_t) override { counter_.OnThreadEnd(); }

 private:
  void DefineHooks(JNIEnv* jni) {
    OwnerLock::Prepare();
    hook_class_.emplace(jni, HookClass::Natives{Enter, End<false>, End<true>, Constructed});
  }

  int64_t VirtualId(JNIEnv* jni, jthread thread) const {
    thread_local int64_t platform_id = 0;
    if (jvm_.Jdk() < 21) return CallCounter::kPlatformThread;
    const int64_t id = jvm_.Threads().Id(jni, thread);
    if (id == platform_id) return CallCounter::kPlatformThread;
    if (jvm_.IsVirtual(jni, thread)) return id;
    platform_id = id;
    return CallCounter::kPlatformThread;
  }

  int64_t OwnerOf(jint token, JNIEnv* jni, jthread thread) const {
    return CallCounter::IsOfVirtualThread(token) ? jvm_.Threads().Id(jni, thread)
                                                 : CallCounter::kPlatformThread;
  }

  // No exception may reach the JVM, and these have no time for OwnTime.
  static jint Enter(JNIEnv* jni, jclass, jthread thread, jint high, jint low) try {
    if (!self->Host().IsCurrentChosen()) return CallCounter::kNoToken;
    const auto entry = classfile::Entry::From(high, low);
    const int64_t owner = self->VirtualId(jni, thread);
    const jint token = self->counter_.Enter(entry, owner);
    if (token != CallCounter::kInDoubt) return token;
    return self->counter_.EnterAfterCensus(entry, owner, self->CountConstructors(jni, thread));
  } catch (const std::exception&) {
    return CallCounter::kNoToken;
  }

  static void Constructed(JNIEnv* jni, jclass, jthread thread, jint token) try {
    if (token >= 0) self->counter_.Constructed(token, self->OwnerOf(token, jni, thread));
  } catch (const std::exception&) {
    return;
  }

  template <bool kHasThrown>
  static void End(JNIEnv* jni, jclass, jthread thread, jint token) try {
    if (token < 0) return;
    EndedCall slow;
    if (self->counter_.End(token, self->OwnerOf(token, jni, thread), kHasThrown, slow))
      self->Host().Own().RunBriefly([&] { self->Keep(jni, thread, slow, token); });
  } catch (const std::exception&) {
    return;
  }

  std::map<uint32_t, int> CountConstructors(JNIEnv* jni, jthread thread) {
    constexpr jint kHookAndCaller = 2;
    jint count = 0;
    Check(jvm_.Jvmti()->GetFrameCount(thread, &count), "count a thread's frames");
    std::vector<jvmtiFrameInfo> frames(count);
    if (count <= kHookAndCaller) return {};
    Check(jvm_.Jvmti()->GetStackTrace(thread, kHookAndCaller, count, frames.data(), &count),
          "give a stack");
    std::map<uint32_t, int> under_way;
    for (const jvmtiFrameInfo& frame : std::span(frames.data(), count)) {
      if (!jvm_.TheWalker().IsTrueId(frame.method)) continue;
      JvmtiString name(jvm_.Jvmti());
      jvm_.Jvmti()->GetMethodName(frame.method, name.Out(), nullptr, nullptr);
      if (name.Text() != "<init>") continue;
      const std::optional<MethodNames> names = DescribeMethod(jvm_.Jvmti(), jni, frame.method);
      if (const auto id = names ? methods_.Find(names->name + names->signature) : std::nullopt)
        ++under_way[*id];
    }
    return under_way;
  }

  // A sample weighs what no slow call within it does, so that a flame graph adds up.
  void Keep(JNIEnv* jni, jthread thread, EndedCall call, jint token) {
    const int64_t cpu_ns =
        call.start_cpu_ns == 0 ? -1 : ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - call.start_cpu_ns;
    const int64_t offset_ns = counter_.Clock().OffsetNs();
    call.start_ns += offset_ns;
    call.end_ns += offset_ns;
    const int64_t length_ns = std::max<int64_t>(call.length_ns, 1);
    const int64_t stands_for_ns = thinner_.Weigh(length_ns, call.end_ns);
    if (stands_for_ns == 0) return;
    StackSample sample(jvm_, jni, thread, depth_);
    sample.DropLeaf();
    sample.header.time_ns = call.end_ns;
    sample.header.objects = static_cast<double>(stands_for_ns) / static_cast<double>(length_ns);
    sample.header.weight =
        std::llround(sample.header.objects * static_cast<double>(call.own_slow_ns));
    Host().Deliver(Event::kTrace, sample);
    Host().Post(Span{.time_ns = call.start_ns,
                     .duration_ns = call.end_ns - call.start_ns,
                     .kind = call.has_thrown ? SpanKind::kThrownCall : SpanKind::kCall,
                     .thread = CallCounter::IsOfVirtualThread(token)
                                   ? -jvm_.Threads().Id(jni, thread)
                                   : sample.header.tid,
                     .inner_ns = cpu_ns,
                     .name = methods_.At(call.method)->name});
  }

  static inline TraceSource* self = nullptr;
  const JvmTraits& jvm_;
  TracedMethods methods_;
  CallCounter counter_{methods_};
  Instrumenter instrumenter_;
  std::optional<HookClass> hook_class_;
  std::vector<TracePattern> patterns_;  // empty while it is off
  WaitThinner thinner_;
  std::atomic<int> depth_{0};
  HookCost cost_;
  HookCost taken_out_;
  int64_t untimed_before_ = 0;
  std::atomic<int64_t> hooks_ns_{0};
};

template <>
std::unique_ptr<EventSource> MakeSource<TraceSource>(SourceHost& host) {
  return std::make_unique<TraceSource>(host);
}

}  // namespace candor
