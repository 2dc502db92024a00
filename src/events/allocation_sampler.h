#pragma once

#include <jvmti.h>

#include <atomic>
#include <cstdint>
#include <initializer_list>

#include "src/events/allocation_weight.h"
#include "src/jvm/java_threads.h"
#include "src/jvm/owners.h"
#include "src/record/losses.h"
#include "src/ringbuffer/ring.h"

namespace candor {

// Turns the JVM's SampledObjectAlloc events into samples in the ring. Needs JDK 11.
class AllocationSampler {
 public:
  AllocationSampler(jvmtiEnv* jvmti, Ring& ring, Losses& losses)
      : jvmti_(jvmti), jdk_version_(JdkVersion(jvmti)), ring_(ring), losses_(losses) {}

  // One thread at a time, in this order. Acquire fails if another agent holds the JVM's one
  // sampler. Stop gives it back, if we have it, and waits briefly for callbacks under way.
  bool Acquire();
  void Start(JNIEnv* jni, const JavaThreads& threads, int64_t interval, int depth);
  void Stop();

  // The event's callback, on the allocating thread.
  void OnAllocation(JNIEnv* jni, jclass type, jlong size);

 private:
  void UseUpCurrentBuffer(JNIEnv* jni);
  AllocationWeight Weigh(JNIEnv* jni, jlong size) const;
  void Record(JNIEnv* jni, jclass type, jlong size);
  bool Write(std::initializer_list<Ring::Bytes> parts);

  jvmtiEnv* const jvmti_;
  const int jdk_version_;
  Ring& ring_;
  Losses& losses_;
  const JavaThreads* threads_ = nullptr;
  bool acquired_ = false;
  std::atomic<int64_t> interval_{0};
  std::atomic<int> depth_{0};
  std::atomic<bool> recording_{false};
  std::atomic<int> callbacks_{0};
  std::atomic<pid_t> last_sampled_thread_{0};  // while not recording
  std::atomic<bool> processor_stalled_{false};
};

}  // namespace candor
