#include "src/sources/alloc/allocation_sampler.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <random>
#include <thread>
#include <utility>

#include "src/base/clock.h"
#include "src/base/scope_guard.h"
#include "src/record/budget.h"

namespace candor {
namespace {

// Of a carrier, for a virtual thread.
struct AllocatingThread {
  // The JVM draws the distance to a thread's next sample at its start and at each sample, and keeps
  // it when the interval changes.
  std::optional<int64_t> drawn_interval;
  Budget budget;
  int64_t earned_until_ns = 0;  // on its CPU clock
  bool has_been_costly = false;
  std::minstd_rand dice{static_cast<uint32_t>(NowNs())};
};
thread_local AllocatingThread allocating_thread;

jvmtiCapabilities SamplingCapability() {
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_sampled_object_alloc_events = 1;
  return capabilities;
}

// Tries for about a second.
template <typename Condition>
bool Await(Condition holds) {
  for (int attempt = 0; attempt < 2000; ++attempt) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
  return false;
}

}  // namespace

bool AllocationSampler::Acquire() {
  const jvmtiCapabilities capability = SamplingCapability();
  acquired_ = jvmti_->AddCapabilities(&capability) == JVMTI_ERROR_NONE;
  return acquired_;
}

void AllocationSampler::Start(JNIEnv* jni, const Settings& settings) {
  const int64_t interval = std::min(settings.interval, kJvmDefaultInterval);
  least_weight_ = settings.interval > interval ? settings.interval : 0;
  interval_ = interval;
  latest_debt_ns_ = 0;
  depth_ = settings.depth;
  records_all_ = settings.records_all;
  live_ = settings.live;
  distance_.Locate(jni, jvm_.Threads());
  Check(jvmti_->SetHeapSamplingInterval(static_cast<jint>(interval)),
        "set the allocation interval");
  SetEvent(jvmti_, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, true);
  if (settings.is_launch && interval < kJvmDefaultInterval) UseUpCurrentBuffer(jni);
  recording_ = true;
}

// The JVM starts to sample a thread only when it next refills its allocation buffer. At launch this
// thread is about to be `main`, whose first megabytes would be missing from a fine recording.
void AllocationSampler::UseUpCurrentBuffer(JNIEnv* jni) {
  constexpr jsize kFillerSize = 1024;
  constexpr int kMostFillers = 64 << 10;
  const pid_t tid = CurrentTid();
  last_sampled_thread_ = 0;
  for (int i = 0; i < kMostFillers && last_sampled_thread_ != tid; ++i) {
    const LocalFrame frame(jni);
    jni->NewByteArray(kFillerSize);
    if (jni->ExceptionCheck() == JNI_TRUE) break;
  }
  jni->ExceptionClear();
}

void AllocationSampler::Stop() {
  if (!std::exchange(acquired_, false)) return;
  recording_ = false;
  jvmti_->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr);
  jvmti_->SetHeapSamplingInterval(kJvmDefaultInterval);
  interval_ = kJvmDefaultInterval;
  const jvmtiCapabilities capability = SamplingCapability();
  jvmti_->RelinquishCapabilities(&capability);
  Await([&] { return callbacks_ == 0; });
}

void AllocationSampler::OnThreadStart(JNIEnv* jni) const {
  const int64_t interval = interval_;
  allocating_thread.drawn_interval = interval;
  if (recording_) distance_.Redraw(jni, interval);
}

void AllocationSampler::OnAllocation(JNIEnv* jni, jthread thread, jobject object, jclass type,
                                     jlong size, bool is_chosen) {
  ++callbacks_;
  const ScopeGuard leave([this] { --callbacks_; });
  const int64_t interval = interval_;
  const int64_t drawn =
      std::exchange(allocating_thread.drawn_interval, interval).value_or(kJvmDefaultInterval);
  if (!recording_) {
    last_sampled_thread_ = CurrentTid();
  } else if (is_chosen) {
    Record(jni, thread, object, type, size, interval == 0 ? 0 : drawn);
  }
  distance_.Redraw(jni, interval);
}

void AllocationSampler::Record(JNIEnv* jni, jthread thread, jobject object, jclass type, jlong size,
                               int64_t interval) {
  AllocationWeight weight = WeighAllocation(size, interval);
  AllocatingThread& own = allocating_thread;
  int64_t least_weight = least_weight_;
  if (own.budget.DebtNs() > 0 && interval != 0) {
    const int64_t cpu_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
    own.budget.Earn(cpu_ns - std::exchange(own.earned_until_ns, cpu_ns),
                    Budget::ShareFor(interval, kJvmDefaultInterval));
    least_weight = std::max(least_weight, interval) * own.budget.Stretch();
  }
  if (weight.bytes < least_weight) {
    weight = ThinAllocation(weight, least_weight, std::uniform_real_distribution<>()(own.dice));
    if (weight.bytes == 0) return;
  }
  LiveObjects* const live = live_;
  const uint32_t number = live == nullptr ? 0 : live->Watch(jni, object, weight);
  if (number == 0 && !records_all_) return;
  StackSample sample(jvm_, jni, thread, depth_, type);
  if (interval != 0) Charge(sample.CostNs());
  sample.header.weight = weight.bytes;
  sample.header.objects = weight.objects;
  if (records_all_ && !Write(sample, ring_)) losses_.Add(sample.header);
  sample.survivor_number = number;
  // A survivor whose stack found no room counts as dropped when it is reported.
  if (number != 0) Write(sample, live_ring_);
}

void AllocationSampler::Charge(int64_t cost_ns) {
  if (cost_ns == 0) return;
  AllocatingThread& own = allocating_thread;
  if (own.budget.DebtNs() == 0) own.earned_until_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  // Or threads that each live only briefly would never reach their budgets.
  if (!std::exchange(own.has_been_costly, true)) own.budget.Spend(latest_debt_ns_);
  own.budget.Spend(cost_ns);
  latest_debt_ns_ = own.budget.DebtNs();
  if (own.budget.Stretch() > 1) stretched_at_ns_ = NowNs();
}

bool AllocationSampler::Write(const StackSample& sample, Ring& ring) {
  bool written = sample.WriteTo(ring);
  // Whoever asks for every allocation prefers waiting to losing some, but not waiting for ever.
  if (!written && interval_ == 0 && !processor_stalled_) {
    written = Await([&] { return sample.WriteTo(ring); });
  }
  if (processor_stalled_ == written) processor_stalled_ = !written;
  return written;
}

}  // namespace candor
