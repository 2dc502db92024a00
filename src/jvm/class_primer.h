#pragma once

#include <jvmti.h>

#include <atomic>
#include <functional>
#include <string_view>
#include <vector>

#include "src/jvm/method_directory.h"

namespace candor {

// Gives methods their jmethodIDs before they run, since AsyncGetCallTrace shows no other methods
// and a signal handler cannot make one. The table walker needs none, though it is faster with them.
// Refers to no class.
//
// Callable from any Java thread, several at once.
class ClassPrimer {
 public:
  // Which walkers will run.
  enum class Walkers : uint8_t { kMostlyTables, kMostlyAsgct, kOnlyAsgct };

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

  // Ids are made only while they are cheap, in proportion to `memory`, and the more so the less
  // depends on them.
  void Configure(Walkers walkers, size_t memory);

  void Prime(JNIEnv* jni, jclass prepared, bool is_new = true);

  // Enable ClassPrepare first, so that no class falls between the two.
  void PrimeLoadedClasses(JNIEnv* jni);

 private:
  size_t BudgetFor(Walkers walkers, size_t memory) const;
  bool HasPermanentLoader(JNIEnv* jni, jclass prepared) const;
  void CopyNames(JNIEnv* jni, std::span<const jmethodID> methods) const;

  jvmtiEnv* const jvmti_;
  const int jdk_version_;
  const Listener listener_;
  std::vector<jobject> permanent_loaders_;  // the system loader and its parents; never released

  std::atomic<Walkers> walkers_{Walkers::kMostlyTables};
  std::atomic<size_t> budget_{0};  // in bytes of the JVM's
  std::atomic<size_t> spent_{0};
};

}  // namespace candor
