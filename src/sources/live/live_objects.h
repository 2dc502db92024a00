#pragma once

#include <jni.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <random>
#include <vector>

#include "src/profile/holdings.h"
#include "src/record/notices.h"
#include "src/sources/alloc/allocation_weight.h"

namespace candor {

// Watches sampled objects through weak references, to tell which of them the collector keeps.
//
// An object has survived a collection once something no older than it is gone: another sampled
// object, or its witness, a piece of garbage made for the purpose.
//
// Survivors have a floor of their own (see survivor_floor.h), which garbage cannot raise.
//
// For any Java thread.
class LiveObjects {
 public:
  static constexpr size_t kCapacity = 16384;

  struct Host {
    std::function<void(ForgottenObjects)> forgotten;
    std::function<bool()> heap_has_room;  // for a witness, which must never be the last straw
    std::function<int64_t()> examined_at_ns;
  };

  explicit LiveObjects(Host host) : host_(std::move(host)) {}

  void Start();
  void Stop(JNIEnv* jni);

  // The number by which to know the object, or zero if it is not watched.
  uint32_t Watch(JNIEnv* jni, jobject object, AllocationWeight weight);

  // Now, or at the last Stop.
  std::vector<Survivor> Survivors(JNIEnv* jni);

  // Stops the JVM. Afterwards what was reached has its holder, and what is garbage is forgotten.
  Holdings::Walk SeekHolders(JNIEnv* jni, int64_t pause_ns);

  // All that witnesses have added to the JVM's count of allocated bytes.
  int64_t WitnessBytes() const { return witness_bytes_; }

  // At most, as a sweep holds the table twice.
  size_t MemorySize() const { return is_started_ ? 2 * kCapacity * sizeof(Entry) : 0; }

 private:
  enum class Reach : uint8_t { kUnknown, kYes, kNo };  // by a walk of the heap

  struct Entry {
    Survivor value;
    uint64_t serial;
    jweak object = nullptr;
    jweak witness = nullptr;
    Reach reach = Reach::kUnknown;
  };

  jweak MakeWitness(JNIEnv* jni, AllocationWeight weight);

  // Both leave the table to others meanwhile: a thread can be suspended in a call to the JVM.
  std::vector<Entry> TakeAll();
  std::vector<Survivor> Sweep(JNIEnv* jni);
  std::unique_lock<std::timed_mutex> LockForSweep();

  const Host host_;
  std::atomic<bool> is_started_{false};
  std::atomic<int64_t> witness_bytes_{0};
  std::atomic<int64_t> room_seen_ns_{0};
  std::atomic<double> newcomers_floor_{0};

  std::timed_mutex sweeping_;
  uint64_t survived_until_ = 0;  // a serial
  double survivors_floor_ = 0;

  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::vector<Survivor> at_stop_;
  std::minstd_rand dice_;
  uint64_t last_serial_ = 0;
};

}  // namespace candor
