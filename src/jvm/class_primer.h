#pragma once

#include <jvmti.h>

#include <atomic>
#include <functional>
#include <string_view>
#include <vector>

#include "src/jvm/method_directory.h"

namespace candor {

// Gives methods their jmethodIDs before they run, since AsyncGetCallTrace shows no other methods
// and a signal handler cannot make one. The table walker needs none. Refers to no class.
//
// Callable from any Java thread, several at once.
class ClassPrimer {
 public:
  // Which walkers will run.
  enum class Walkers : uint8_t { kTables, kEither, kMostlyAsgct, kOnlyAsgct };

  struct Seen {
    jclass reference;
    std::string_view signature;
    bool is_new;  // else it was found among the loaded classes
  };
  struct Listener {
    std::function<void(JNIEnv*, const Seen&)> seen;
    std::function<void(PreparedClass)> prepared;
  };

  ClassPrimer(jvmtiEnv* jvmti, JNIEnv* jni, Listener listener);

  // Up to JDK 25 the JVM never frees an id. So those of classes that can unload stop at a sixteenth
  // of `memory`, or at twice `memory` if they are needed for more than a choice of walkers.
  void Configure(Walkers walkers, size_t memory);

  void Prime(JNIEnv* jni, jclass prepared, bool is_new = true);

  // Enable ClassPrepare first, so that no class falls between the two.
  void PrimeLoadedClasses(JNIEnv* jni);

 private:
  bool HasPermanentLoader(JNIEnv* jni, jclass prepared) const;
  void CopyNames(JNIEnv* jni, std::span<const jmethodID> methods) const;

  jvmtiEnv* const jvmti_;
  const int jdk_version_;
  const Listener listener_;
  std::vector<jobject> permanent_loaders_;  // the system loader and its parents; never released

  std::atomic<Walkers> walkers_{Walkers::kTables};
  std::atomic<size_t> most_id_bytes_{0};
  std::atomic<size_t> id_bytes_{0};  // of classes that can unload
};

}  // namespace candor
