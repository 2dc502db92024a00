#pragma once

#include <jvmti.h>

#include <functional>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "src/jvm/method_directory.h"

namespace candor {

// Gives every method its jmethodID before it runs, since a signal handler cannot, and copies the
// names of classes that can unload while they are certainly alive. Keeps no class from unloading.
//
// Callable from any Java thread, several at once.
class ClassPrimer {
 public:
  struct Listener {
    std::function<void(PreparedClass)> prepared;
    std::function<void(UnloadedClasses)> unloaded;
  };

  ClassPrimer(jvmtiEnv* jvmti, JNIEnv* jni, Listener listener);

  void Prime(JNIEnv* jni, jclass prepared);

  // Enable ClassPrepare first, so that no class falls between the two.
  void PrimeLoadedClasses(JNIEnv* jni);

 private:
  struct Watched {
    jweak holder;
    jmethodID first_method;
  };

  bool HasPermanentLoader(JNIEnv* jni, jclass prepared) const;
  bool IsWatched(jmethodID first_method);
  void Watch(JNIEnv* jni, jclass prepared, jmethodID first_method);
  void ReportUnloaded(JNIEnv* jni, std::vector<Watched> watched);

  jvmtiEnv* const jvmti_;
  const Listener listener_;
  std::vector<jobject> permanent_loaders_;  // the system loader and its parents; never released

  std::mutex mutex_;  // never held across a call into the JVM, where a thread can be suspended
  std::vector<Watched> watched_;
  std::unordered_set<jmethodID> watched_ids_;
  size_t next_check_at_ = 0;
};

}  // namespace candor
