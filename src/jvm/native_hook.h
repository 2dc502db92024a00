#pragma once

#include <jni.h>

#include <atomic>
#include <optional>

#include "src/jvm/method_finder.h"
#include "src/jvm/vm_tables.h"

namespace candor {

// RegisterNatives for a class of the boot loader, without the JVM's warning on standard output.
// Throws std::runtime_error.
void RegisterBootNative(JNIEnv* jni, jclass holder, const char* name, const char* signature,
                        void* function);

// Puts a function of ours in the place of one of the JDK's native methods, for which JVMTI has no
// event. Original is for any thread, and the rest for one Java thread at a time.
class NativeHook {
 public:
  struct Method {
    const char* holder;
    const char* name;
    const char* signature;
  };

  // Throws std::runtime_error if this JVM does not allow it, as Install can.
  NativeHook(JNIEnv* jni, const VmTables& tables, int jdk_version, const Method& method);

  // What was in place at the last Install.
  template <typename Function>
  Function Original() const {
    return reinterpret_cast<Function>(original_.load());
  }

  void Install(JNIEnv* jni, void* replacement);

  // Unless another tool has put its own in place since, which then goes on calling ours.
  void Remove(JNIEnv* jni);

 private:
  void* Current() const;
  void Register(JNIEnv* jni, void* function) const;

  const Method method_;
  jclass holder_ = nullptr;
  jmethodID id_ = nullptr;
  std::optional<MethodFinder> finder_;  // if the id does not point to the method
  size_t function_offset_ = 0;
  std::atomic<void*> original_{nullptr};
  void* installed_ = nullptr;
};

}  // namespace candor
