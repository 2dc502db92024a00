#pragma once

#include <jvmti.h>
#include <ucontext.h>

#include <span>

#include "src/jvm/vm_layout.h"
#include "src/walker/decode_cache.h"
#include "src/walker/walk.h"

// A JVMTI agent for tests, which signals the JVM's main thread every 200 µs and hands the walkers
// to the file that it is linked with.
namespace candor {

struct Walkers {
  Walk Tables(const ucontext_t& context, std::span<RawFrame> frames) const;
  Walk Asgct(ucontext_t& context, std::span<RawFrame> frames) const;

  VmLayout layout;
  DecodeCache* cache;
  void* async_get_call_trace;
  JNIEnv* jni;
};

// In the signal handler.
void OnSignal(const Walkers& walkers, ucontext_t& context);

// At the JVM's exit, after the last signal. Prints `truth NAME VALUE` lines.
void Report(jvmtiEnv* jvmti, JNIEnv* jni);

}  // namespace candor
