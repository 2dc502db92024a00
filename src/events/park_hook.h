#pragma once

#include <jni.h>

#include "src/jvm/vm_tables.h"

namespace candor {

// Puts a function of ours in the place of Unsafe.park, where every lock of java.util.concurrent
// waits. JVMTI has no event for that. For one Java thread at a time.
class ParkHook {
 public:
  using Park = void (*)(JNIEnv*, jobject unsafe, jboolean is_absolute, jlong time);

  // Throws std::runtime_error if this JVM does not allow it.
  ParkHook(JNIEnv* jni, const VmTables& tables, int jdk_version);

  // What was in place at the last Install.
  Park Original() const { return original_; }

  void Install(JNIEnv* jni, Park replacement);

  // Unless another tool has put its own in place since, which then goes on calling ours.
  void Remove(JNIEnv* jni);

 private:
  Park Current() const;
  void Register(JNIEnv* jni, Park function) const;

  jclass unsafe_ = nullptr;
  jclass registrar_ = nullptr;
  jmethodID register_ = nullptr;
  jmethodID park_ = nullptr;
  size_t function_offset_ = 0;
  Park original_ = nullptr;
  Park installed_ = nullptr;
};

}  // namespace candor
