#pragma once

#include <jni.h>

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "src/jvm/boot_class.h"
#include "src/sources/jvm_traits.h"
#include "src/sources/watch/map_sampler.h"
#include "src/sources/watch/roster.h"

namespace candor {

// Finds virtual threads. No JVMTI call lists them, and its events would slow each one. But the JDK
// keeps them in hash sets for its thread dumps, and a sample of those costs the same however many
// there are, and finds those that are older than the agent too.
//
// For one Java thread at a time. It gives local references. The constructor throws
// std::runtime_error on an unfamiliar JDK.
class VirtualThreads {
 public:
  enum class State : uint8_t { kGone, kMounted, kPinned, kWaiting, kBlocked, kReady };

  struct Found {
    jthread thread;
    State state;
    double stands_for;  // so many threads
  };

  VirtualThreads(JNIEnv* jni, const JvmTraits& jvm, const Roster& roster);

  // Of those that are not mounted. Successive phases, from 0 to 1, should be far apart.
  std::vector<Found> Sample(JNIEnv* jni, double phase);

  State StateOf(JNIEnv* jni, jthread thread) const;
  jthread MountedOn(JNIEnv* jni, Member& carrier) const;  // or null, as the next two
  Member* CarrierOf(JNIEnv* jni, jthread thread) const;
  jthread WithId(JNIEnv* jni, int64_t id) const;

  // How many there are that no set holds, as with -Djdk.trackAllThreads=false.
  int64_t CountUntracked(JNIEnv* jni) const;

  const MapSampler& Maps() const { return maps_; }

 private:
  struct Set {
    jobjectArray table;
    double stands_for;
  };

  std::vector<Set> FindSets(JNIEnv* jni, double phase) const;
  void AddSetsOfScopes(JNIEnv* jni, jthread owner, double stands_for, std::vector<Set>& sets) const;
  void AddSetOf(JNIEnv* jni, jobject container, double stands_for, std::vector<Set>& sets) const;

  const JvmTraits& jvm_;
  const Roster& roster_;
  const MapSampler maps_;
  const BootClass thread_, virtual_, continuation_, task_, containers_, executor_, shared_, scope_,
      flock_container_, flock_;
  jfieldID state_, carrier_, mounted_, target_, task_thread_, scopes_, earlier_scope_,
      executor_threads_, shared_threads_, container_flock_, flock_threads_;
  std::map<jint, State> states_;
  jobject registry_ = nullptr;
  jobject root_set_ = nullptr;    // or else
  jobject root_count_ = nullptr;  // a LongAdder
  double buckets_ = 1024;         // to read at a time; more while the tables are sparse
};

}  // namespace candor
