#include "src/sources/lock/lock_sampler.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "src/base/clock.h"
#include "src/jvm/names.h"
#include "src/profile/locks.h"
#include "src/sources/stack_sample.h"

namespace candor {
namespace {

thread_local int64_t contended_since_ns = 0;

jvmtiCapabilities MonitorCapability() {
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_monitor_events = 1;
  return capabilities;
}

std::string NameOfClass(jvmtiEnv* jvmti, jclass type, std::string (*spell)(std::string_view)) {
  JvmtiString signature(jvmti);
  if (jvmti->GetClassSignature(type, signature.Out(), nullptr) != JVMTI_ERROR_NONE) return "";
  return spell(signature.Text());
}

// Of the calling thread, so its class is alive. Empty past the outermost frame.
std::string MethodAtDepth(jvmtiEnv* jvmti, JNIEnv* jni, jthread current, int depth) {
  const LocalFrame frame(jni);
  jmethodID method = nullptr;
  jlocation location = 0;
  jclass holder = nullptr;
  JvmtiString name(jvmti);
  if (jvmti->GetFrameLocation(current, depth, &method, &location) != JVMTI_ERROR_NONE ||
      jvmti->GetMethodDeclaringClass(method, &holder) != JVMTI_ERROR_NONE ||
      jvmti->GetMethodName(method, name.Out(), nullptr, nullptr) != JVMTI_ERROR_NONE) {
    return "";
  }
  return NameOfClass(jvmti, holder, ClassName).append(".").append(name.Text());
}

}  // namespace

std::string LockSampler::Start(JNIEnv* jni, ParkFunction park, int64_t threshold_ns, int depth) {
  if (park_blocker_ == nullptr) FindLockClasses(jni);
  thinner_.Start(threshold_ns);
  depth_ = depth;
  if (started_ns_ == 0) started_ns_ = NowNs();
  const jvmtiCapabilities capability = MonitorCapability();
  Check(jvmti_->AddCapabilities(&capability), "report contended monitors");
  SetEvent(jvmti_, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, true);
  SetEvent(jvmti_, JVMTI_EVENT_MONITOR_CONTENDED_ENTER, true);
  try {
    if (!hook_) {
      const int jdk = jvm_.Jdk();
      hook_.emplace(jni, jvm_.Tables(), jdk,
                    NativeHook::Method{jdk == 8 ? "sun/misc/Unsafe" : "jdk/internal/misc/Unsafe",
                                       "park", "(ZJ)V"});
    }
    hook_->Install(jni, reinterpret_cast<void*>(park));
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

void LockSampler::FindLockClasses(JNIEnv* jni) {
  constexpr std::string_view kWhat = "tell why a thread is parked";
  const LocalFrame frame(jni);
  const auto find = [&](const char* name) {
    jclass type = jni->FindClass(name);
    CheckNoException(jni, kWhat);
    return static_cast<jclass>(jni->NewGlobalRef(type));
  };
  synchronizer_ = find("java/util/concurrent/locks/AbstractOwnableSynchronizer");
  stamped_lock_ = find("java/util/concurrent/locks/StampedLock");
  if (jvm_.Jdk() >= 21) virtual_thread_ = find("java/lang/BaseVirtualThread");
  park_blocker_ = jni->GetFieldID(find("java/lang/Thread"), "parkBlocker", "Ljava/lang/Object;");
  CheckNoException(jni, kWhat);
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
  const int64_t start_ns = std::exchange(contended_since_ns, 0);
  const LocalFrame frame(jni);
  // It may have begun to wait on another carrier.
  if (virtual_thread_ != nullptr && jni->IsInstanceOf(thread, virtual_thread_) == JNI_TRUE) return;
  Record(jni, thread, monitor, start_ns);
}

int64_t LockSampler::Park(JNIEnv* jni, jobject unsafe, jboolean is_absolute, jlong time) const {
  const int64_t start_ns = NowNs();
  if (hook_) hook_->Original<ParkFunction>()(jni, unsafe, is_absolute, time);
  return start_ns;
}

void LockSampler::OnUnparked(JNIEnv* jni, int64_t start_ns) {
  if (jni->ExceptionCheck() == JNI_TRUE) return;
  const LocalFrame frame(jni);
  jthread thread = nullptr;
  if (jvmti_->GetCurrentThread(&thread) != JVMTI_ERROR_NONE || thread == nullptr) return;
  jobject blocker = jni->GetObjectField(thread, park_blocker_);
  if (blocker != nullptr && IsLock(jni, thread, blocker)) Record(jni, thread, blocker, start_ns);
}

bool LockSampler::IsLock(JNIEnv* jni, jthread thread, jobject blocker) const {
  const auto is = [&](jclass type) { return jni->IsInstanceOf(blocker, type) == JNI_TRUE; };
  int depth = 0;
  return IsLockWait(NameOfClass(jvmti_, jni->GetObjectClass(blocker), TypeName), [&] {
    // Most parks are for conditions and work, whose stacks need not be read to know that.
    if (depth == 0 && !is(synchronizer_) && !is(stamped_lock_)) return std::string();
    return MethodAtDepth(jvmti_, jni, thread, depth++);
  });
}

void LockSampler::Record(JNIEnv* jni, jthread thread, jobject lock, int64_t start_ns) {
  const int64_t started_ns = started_ns_;
  if (started_ns == 0) return;
  const int64_t now_ns = NowNs();
  // A wait that was under way when the recording began counts from then.
  const int64_t waited_ns = now_ns - std::max(start_ns, started_ns);
  const int64_t weight_ns = thinner_.Weigh(waited_ns, now_ns);
  if (weight_ns == 0) return;
  StackSample sample(jvm_, jni, thread, depth_, jni->GetObjectClass(lock));
  sample.header.time_ns = now_ns;
  sample.header.weight = weight_ns;
  sample.header.objects =
      static_cast<double>(weight_ns) / static_cast<double>(std::max<int64_t>(waited_ns, 1));
  if (!sample.WriteTo(ring_)) losses_.Add(sample.header);
}

}  // namespace candor
