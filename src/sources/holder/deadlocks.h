#pragma once

#include <jni.h>

#include <functional>
#include <vector>

#include "src/sources/lock/lock_reader.h"

namespace candor {

// Finds threads that each wait for a lock that the next one holds. Threads are read one by one
// while they run, so a cycle counts only once it has stood at every look for half a second.
//
// For the Lookout's jobs.
class Deadlocks {
 public:
  struct Link {
    Party waiter;
    Wanted lock;
  };
  using Cycle = std::vector<Link>;

  Deadlocks(const JvmTraits& jvm, LockReader& reader) : jvm_(jvm), reader_(reader) {}

  void Suspect(JNIEnv* jni, const Party& waiter);

  // Those that stand. `on_new` hears of each once.
  std::vector<Cycle> Check(JNIEnv* jni, const std::function<void(const Cycle&)>& on_new);

  bool Holds(int64_t thread_id) const;  // whether it is in one of those
  void Clear(JNIEnv* jni);

 private:
  struct Known {
    jweak first;
    std::vector<int64_t> ids;  // sorted
    int64_t since_ns;
    bool is_certain = false;
  };

  Cycle CycleFrom(JNIEnv* jni, const Party& first);
  std::vector<int64_t> IdsOf(JNIEnv* jni, const Cycle& cycle) const;
  bool HasTimeout(const Cycle& cycle) const;

  const JvmTraits& jvm_;
  LockReader& reader_;
  std::vector<Known> known_;
};

}  // namespace candor
