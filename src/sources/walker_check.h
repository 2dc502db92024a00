#pragma once

#include <jvmti.h>

#include "src/jvm/vm_layout.h"
#include "src/jvm/vm_tables.h"
#include "src/walker/decode_cache.h"

namespace candor {

// Tries the table walker in a JDK that it was never tested on, whose tables may have kept their
// names and changed their meaning. It looks up code whose place is known. Then it calls a few
// methods of its own until the JIT has compiled and inlined them, and holds each walk of them
// against GetStackTrace.
//
// Throws std::runtime_error, saying what was wrong. Once, on a Java thread; it takes some
// milliseconds.
void CheckTableWalker(jvmtiEnv* jvmti, JNIEnv* jni, const VmTables& tables, const VmLayout& layout,
                      DecodeCache& cache);

}  // namespace candor
