#include "src/events/lock_sampler.h"

#include <algorithm>
#include <random>
#include <stdexcept>
#include <utility>

#include "src/events/stack_sample.h"
#include "src/record/clock.h"

namespace candor {
namespace {

thread_local int64_t contended_since_ns = 0;

jvmtiCapabilities MonitorCapability() {
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_monitor_events = 1;
  return capabilities;
}

bool IsNamed(jvmtiEnv* jvmti, jclass type, std::initializer_list<std::string_view> starts) {
  JvmtiString signature(jvmti);
  jvmti->GetClassSignature(type, signature.Out(), nullptr);
  return std::ranges::any_of(starts,
                             [&](auto start) { return signature.Text().starts_with(start); });
}

}  // namespace

std::string LockSampler::Start(JNIEnv* jni, const VmTables& tables, ParkHook::Park park,
                               int64_t threshold_ns, int depth) {
  threshold_ns_ = threshold_ns;
  depth_ = depth;
  started_ns_ = NowNs();
  const jvmtiCapabilities capability = MonitorCapability();
  Check(jvmti_->AddCapabilities(&capability), "report contended monitors");
  SetEvent(jvmti_, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, true);
  SetEvent(jvmti_, JVMTI_EVENT_MONITOR_CONTENDED_ENTER, true);
  try {
    const LocalFrame frame(jni);
    park_blocker_ =
        jni->GetFieldID(jni->FindClass("java/lang/Thread"), "parkBlocker", "Ljava/lang/Object;");
    CheckNoException(jni, "tell why a thread is parked");
    if (!hook_) hook_.emplace(jni, tables, JdkVersion(jvmti_));
    hook_->Install(jni, park);
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

void LockSampler::Stop(JNIEnv* jni) {
  if (started_ns_.exchange(0) == 0) return;
  for (const jvmtiEvent event :
       {JVMTI_EVENT_MONITOR_CONTENDED_ENTER, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED}) {
    jvmti_->SetEventNotificationMode(JVMTI_DISABLE, event, nullptr);
  }
  const jvmtiCapabilities capability = MonitorCapability();
  jvmti_->RelinquishCapabilities(&capability);
  if (hook_) hook_->Remove(jni);
}

void LockSampler::OnMonitorContended() { contended_since_ns = NowNs(); }

void LockSampler::OnMonitorEntered(JNIEnv* jni, jthread thread, jobject monitor) {
  const int64_t weight_ns = WeightSince(std::exchange(contended_since_ns, 0));
  if (weight_ns == 0) return;
  const LocalFrame frame(jni);
  // It may have begun to wait on another carrier.
  if (IsNamed(jvmti_, jni->GetObjectClass(thread), {"Ljava/lang/VirtualThread;"})) return;
  Record(jni->GetObjectClass(monitor), weight_ns);
}

int64_t LockSampler::Park(JNIEnv* jni, jobject unsafe, jboolean is_absolute, jlong time) const {
  const int64_t start_ns = NowNs();
  if (hook_) hook_->Original()(jni, unsafe, is_absolute, time);
  return start_ns;
}

void LockSampler::OnUnparked(JNIEnv* jni, int64_t start_ns) {
  const int64_t weight_ns = WeightSince(start_ns);
  if (weight_ns == 0 || jni->ExceptionCheck() == JNI_TRUE) return;
  const LocalFrame frame(jni);
  jthread thread = nullptr;
  if (jvmti_->GetCurrentThread(&thread) != JVMTI_ERROR_NONE || thread == nullptr) return;
  jobject blocker = jni->GetObjectField(thread, park_blocker_);
  if (blocker == nullptr) return;
  // Whoever waits for a condition, a latch or work has another blocker.
  jclass type = jni->GetObjectClass(blocker);
  if (IsNamed(
          jvmti_, type,
          {"Ljava/util/concurrent/locks/Reentrant", "Ljava/util/concurrent/locks/StampedLock"})) {
    Record(type, weight_ns);
  }
}

// Zero for a wait that is not to be recorded.
int64_t LockSampler::WeightSince(int64_t start_ns) const {
  const int64_t started_ns = started_ns_;
  if (started_ns == 0 || start_ns < started_ns) return 0;
  const int64_t waited_ns = NowNs() - start_ns;
  const int64_t threshold_ns = threshold_ns_;
  if (waited_ns >= threshold_ns) return waited_ns;
  thread_local std::minstd_rand dice(start_ns);
  return std::uniform_int_distribution<int64_t>(1, threshold_ns)(dice) <= waited_ns ? threshold_ns
                                                                                    : 0;
}

void LockSampler::Record(jclass lock, int64_t weight_ns) {
  StackSample sample(jvmti_, depth_, lock);
  sample.header.weight = weight_ns;
  if (!sample.WriteTo(ring_)) losses_.Add(sample.header);
}

}  // namespace candor
