#pragma once

#include <jvmti.h>

#include <optional>

#include "src/jvm/boot_class.h"
#include "src/jvm/owners.h"
#include "src/sources/jvm_traits.h"

namespace candor {

// Has every constructor of Throwable call a function, by rewriting that class. For one Java thread
// at a time. All but Remove throw std::runtime_error if the JVM refuses.
class ConstructorHook {
 public:
  // It must call StoreCause.
  using Function = void (*)(JNIEnv*, jclass, jthrowable made, jthrowable cause);

  ConstructorHook(JNIEnv* jni, const JvmTraits& jvm, Function function);

  void Install(JNIEnv* jni);
  void Remove(JNIEnv* jni, bool restores);

  void StoreCause(JNIEnv* jni, jthrowable made, jthrowable cause) const {
    jni->SetObjectField(made, cause_, cause);
  }

 private:
  const BootClass throwable_;
  jfieldID cause_;
  std::optional<OwnJvmti> jvmti_;  // its own, as tracing has the first one's callback
};

}  // namespace candor
