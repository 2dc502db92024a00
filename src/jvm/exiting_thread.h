#pragma once

#include <jvmti.h>

#include <string_view>

#include "src/jvm/vm_tables.h"

namespace candor {

// For the ThreadEnd callback, with the thread's name: whether it goes on to end the JVM, so that
// VMDeath comes next. Never true of another thread. It misses only one with which a program that
// embeds the JVM destroys it while still attached.
bool IsEndingTheJvm(jvmtiEnv* jvmti, JNIEnv* jni, const VmTables& tables, std::string_view name);

}  // namespace candor
