#pragma once

#include <jni.h>

#include <span>

#include "src/jvm/vm_layout.h"
#include "src/walker/decode_cache.h"
#include "src/walker/walk.h"

// The table walker. Unless it says otherwise, each function is for a signal handler, and `jni` is
// the interrupted thread's own. They write nothing of the JVM's, and survive any contents of the
// registers and the stack.
namespace candor {

Walk WalkWithTables(const VmLayout& layout, DecodeCache& cache, JNIEnv* jni, const void* context,
                    std::span<RawFrame> frames);

// For the thread itself, outside a handler, while it is in a callback or a native method.
Walk WalkFromOwnAnchor(const VmLayout& layout, DecodeCache& cache, JNIEnv* jni,
                       std::span<RawFrame> frames);

// Whether that points to a method. For ids that point to theirs.
bool PointsToMethod(const VmLayout& layout, DecodeCache& cache, uintptr_t id);

// From any other thread, while this one is kept from ending.
Look LookWithTables(const VmLayout& layout, DecodeCache& cache, JNIEnv* jni,
                    std::span<RawFrame> frames);
uintptr_t IdentifyWithTables(const VmLayout& layout, JNIEnv* jni);
bool RunsJavaWithTables(const VmLayout& layout, JNIEnv* jni);
bool RunsNativeWithTables(const VmLayout& layout, JNIEnv* jni);

// The number of the compilation that the signal landed in, or zero if no JIT compiler made that
// code.
int32_t CompileIdAt(const VmLayout& layout, const void* context);

// Whether the thread is in the body of a compiled method. From anywhere else AsyncGetCallTrace
// fails, skips frames, gives a stale line or crashes.
bool IsInCompiledBody(const VmLayout& layout, JNIEnv* jni, const void* context);

}  // namespace candor
