#pragma once

#include <jvmti.h>

#include <optional>
#include <vector>

#include "src/jvm/boot_class.h"
#include "src/sources/source_host.h"
#include "src/sources/watch/onlooker.h"

namespace candor {

// Reads the whole stack of a virtual thread, mounted or not, without a safepoint. For one Java
// thread at a time.
class VirtualStack {
 public:
  VirtualStack(JNIEnv* jni, SourceHost& host);

  // Without its state. Nothing if the JVM refuses, or the heap is nearly full.
  std::optional<SeenStack> Read(JNIEnv* jni, jthread thread);

  // Of the last stack. Before JDK 24 only.
  bool HadInitializer() const { return had_initializer_; }

 private:
  bool AskJvmti(JNIEnv* jni, jthread thread, size_t most);
  bool AskJava(JNIEnv* jni, jthread thread, size_t most);
  void Push(std::string holder, const std::string& method, int line);

  SourceHost& host_;
  const BootClass element_;
  jmethodID get_stack_trace_;
  jfieldID holder_, method_, line_;
  std::vector<RawFrame> frames_;
  std::vector<jvmtiFrameInfo> given_;
  bool had_initializer_ = false;
};

}  // namespace candor
