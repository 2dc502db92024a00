#pragma once

#include <jni.h>

#include <functional>
#include <mutex>
#include <random>
#include <vector>

#include "src/events/allocation_weight.h"
#include "src/record/notices.h"

namespace candor {

// Watches sampled objects through weak references, to tell which of them the collector keeps.
//
// Each has a witness: a piece of garbage of the same age. Once that is gone the object has survived
// a collection, whatever the collector. When the table fills, every entry is thrown out or doubles
// its weight at the toss of a coin, and new ones are admitted as sparingly, so totals stay
// unbiased.
//
// For any Java thread.
class LiveObjects {
 public:
  static constexpr size_t kCapacity = 16384;

  explicit LiveObjects(std::function<void(ForgottenObjects)> listener)
      : listener_(std::move(listener)) {}

  void Start();
  void Stop(JNIEnv* jni);

  // The number by which to know the object, or zero if it is not watched.
  uint32_t Watch(JNIEnv* jni, jobject object, AllocationWeight weight);

  // Now, or at the last Stop.
  std::vector<Survivor> Survivors(JNIEnv* jni);

 private:
  struct Entry {
    Survivor value;
    jweak object;
    jweak witness;
  };

  // Both leave the table to others meanwhile: a thread can be suspended in a call to the JVM.
  std::vector<Entry> TakeAll();
  void Sweep(JNIEnv* jni, std::vector<Entry> entries, std::vector<Survivor>* survivors);

  const std::function<void(ForgottenObjects)> listener_;
  std::timed_mutex sweeping_;
  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::vector<Survivor> at_stop_;
  std::minstd_rand dice_;
  double admitted_ = 1;  // the chance for a new object
  uint32_t last_number_ = 0;
  bool is_started_ = false;
};

}  // namespace candor
