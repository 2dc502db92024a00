#pragma once

#include <jvmti.h>

#include <atomic>
#include <cstdint>

#include "src/jvm/owners.h"
#include "src/record/losses.h"
#include "src/ringbuffer/ring.h"
#include "src/sources/alloc/allocation_weight.h"
#include "src/sources/alloc/sample_distance.h"
#include "src/sources/live/live_objects.h"
#include "src/sources/stack_sample.h"

namespace candor {

// Turns the JVM's SampledObjectAlloc events into samples in the ring. Needs JDK 11.
//
// The JVM has one interval for all threads. A thread whose samples cost more than its Budget allows
// lengthens its own, by thinning them at random. An interval over the JVM's default is reached the
// same way: a thread keeps the distance that it has drawn, and would be blind to the next
// recording.
class AllocationSampler {
 public:
  struct Settings {
    int64_t interval;
    int depth;
    bool records_all;
    LiveObjects* live;  // null unless survivors are wanted
    bool is_launch;
  };

  AllocationSampler(const JvmTraits& jvm, Ring& ring, Losses& losses, Ring& live_ring)
      : jvm_(jvm), jvmti_(jvm.Jvmti()), ring_(ring), losses_(losses), live_ring_(live_ring) {}

  // One thread at a time, in this order. Acquire fails if another agent holds the JVM's one
  // sampler. Stop gives it back, if we have it, and waits briefly for callbacks under way.
  bool Acquire();
  void Start(JNIEnv* jni, const Settings& settings);
  void Stop();

  // On each thread that starts during a recording, with or without allocations.
  void OnThreadStart(JNIEnv* jni) const;

  // The event's callback, on the allocating thread.
  void OnAllocation(JNIEnv* jni, jthread thread, jobject object, jclass type, jlong size,
                    bool is_chosen);

  // When a thread last thinned its samples; zero if never.
  int64_t LastStretchedNs() const { return stretched_at_ns_; }

 private:
  static constexpr int64_t kJvmDefaultInterval = SampleDistance::kJvmDefaultInterval;

  void UseUpCurrentBuffer(JNIEnv* jni);
  void Record(JNIEnv* jni, jthread thread, jobject object, jclass type, jlong size,
              int64_t interval);
  void Charge(int64_t cost_ns);
  bool Write(const StackSample& sample, Ring& ring);

  const JvmTraits& jvm_;
  jvmtiEnv* const jvmti_;
  Ring& ring_;
  Losses& losses_;
  Ring& live_ring_;
  std::atomic<LiveObjects*> live_{nullptr};
  std::atomic<bool> records_all_{false};
  SampleDistance distance_;
  bool acquired_ = false;
  std::atomic<int64_t> interval_{kJvmDefaultInterval};  // the one that the JVM has
  std::atomic<int64_t> least_weight_{0};
  std::atomic<int> depth_{0};
  std::atomic<bool> recording_{false};
  std::atomic<int> callbacks_{0};
  std::atomic<pid_t> last_sampled_thread_{0};  // while not recording
  std::atomic<bool> processor_stalled_{false};
  std::atomic<int64_t> latest_debt_ns_{0};  // of any thread, after a costly sample
  std::atomic<int64_t> stretched_at_ns_{0};
};

}  // namespace candor
