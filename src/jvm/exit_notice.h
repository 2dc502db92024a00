#pragma once

#include <jni.h>

#include "src/jvm/vm_tables.h"

namespace candor {

// ZGC and Shenandoah stop before VMDeath, and then an allocation can stall for good. So can most of
// JVMTI, which waits for any virtual thread that stalled while it unmounted. Under those two, this
// has the thread that ends the JVM call `notice` after the program's shutdown hooks, while the
// collector still runs. It can come more than once, and on several threads.
//
// For a Java thread, once. Throws std::runtime_error.
void AskForExitNotice(JNIEnv* jni, const VmTables& tables, void (*notice)(JNIEnv*));

}  // namespace candor
