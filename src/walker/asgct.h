#pragma once

#include <jni.h>

#include <span>

#include "src/walker/walk.h"

namespace candor {

// Calls the JVM's AsyncGetCallTrace, which `function` is. For a signal handler. `jni` is the
// interrupted thread's own: JDK 8 crashes on any other. It can stop early and still say kWhole.
Walk WalkWithAsgct(void* function, JNIEnv* jni, void* context, std::span<RawFrame> frames);

}  // namespace candor
