#pragma once

#include <jvmti.h>

#include "src/sources/trace/call_counter.h"

namespace candor {

// The class whose native methods rewritten code calls. It lies in java.lang, which every loader and
// module can see, and stays for good.
class HookClass {
 public:
  struct Natives {
    jint (*enter)(JNIEnv*, jclass, jthread, jint high, jint low);
    void (*exit)(JNIEnv*, jclass, jthread, jint token);
    void (*threw)(JNIEnv*, jclass, jthread, jint token);
    void (*constructed)(JNIEnv*, jclass, jthread, jint token);
  };

  // Throws std::runtime_error.
  HookClass(JNIEnv* jni, const Natives& natives);

  // Times calls of an empty method, while nothing else is traced. More rounds give the JIT longer.
  HookCost Measure(JNIEnv* jni, TracedMethods& methods, CallCounter& counter, int rounds) const;

 private:
  jclass type_ = nullptr;
  jmethodID repeat_ = nullptr;
};

}  // namespace candor
