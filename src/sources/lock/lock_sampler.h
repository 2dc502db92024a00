#pragma once

#include <jvmti.h>

#include <atomic>
#include <optional>
#include <string>

#include "src/jvm/native_hook.h"
#include "src/record/losses.h"
#include "src/ringbuffer/ring.h"
#include "src/sources/jvm_traits.h"
#include "src/sources/wait_thinner.h"

namespace candor {

// Times how long threads wait for monitors and for the locks of java.util.concurrent.
//
// Never destroyed: a thread can be parked inside it for good.
class LockSampler {
 public:
  // Unsafe.park, where every lock of java.util.concurrent waits.
  using ParkFunction = void (*)(JNIEnv*, jobject unsafe, jboolean is_absolute, jlong time);

  LockSampler(const JvmTraits& jvm, Ring& ring, Losses& losses)
      : jvm_(jvm), jvmti_(jvm.Jvmti()), ring_(ring), losses_(losses) {}

  // One thread at a time. `park` must call Park and then OnUnparked. Start returns why only
  // monitors are seen, if so; it may come again without a Stop, and then loses no wait under way.
  std::string Start(JNIEnv* jni, ParkFunction park, int64_t threshold_ns, int depth);
  void Stop(JNIEnv* jni);

  int64_t PeakThresholdNs() const { return thinner_.PeakThresholdNs(); }

  // On the waiting thread.
  static void OnMonitorContended();
  void OnMonitorEntered(JNIEnv* jni, jthread thread, jobject monitor);
  int64_t Park(JNIEnv* jni, jobject unsafe, jboolean is_absolute,
               jlong time) const;  // returns its start
  void OnUnparked(JNIEnv* jni, int64_t start_ns);

 private:
  void FindLockClasses(JNIEnv* jni);
  bool IsLock(JNIEnv* jni, jthread thread, jobject blocker) const;
  void Record(JNIEnv* jni, jthread thread, jobject lock, int64_t start_ns);

  const JvmTraits& jvm_;
  jvmtiEnv* const jvmti_;
  Ring& ring_;
  Losses& losses_;
  std::optional<NativeHook> hook_;
  jfieldID park_blocker_ = nullptr;
  jclass synchronizer_ = nullptr;
  jclass stamped_lock_ = nullptr;
  jclass virtual_thread_ = nullptr;
  WaitThinner thinner_;
  std::atomic<int> depth_{0};
  std::atomic<int64_t> started_ns_{0};  // zero while stopped
};

}  // namespace candor
