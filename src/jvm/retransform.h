#pragma once

#include <jvmti.h>

#include <span>

namespace candor {

// RetransformClasses, safe beside an agent that redefines the same classes.
//
// HotSpot takes a class's bytes before it waits for that class's lock. If a redefinition gets in
// between, they are of the version before, and in newer JDKs they have been freed. Such an attempt
// is made to fail, and is repeated. For that, ClassFileLoadHook must be on, and must begin with
// SpoilIfOvertaken.
jvmtiError Retransform(jvmtiEnv* jvmti, JNIEnv* jni, std::span<const jclass> classes);

// True if the hook must return at once, without reading the class's bytes.
bool SpoilIfOvertaken(jvmtiEnv* jvmti, JNIEnv* jni, jclass redefined, jint* new_size,
                      unsigned char** new_file);

}  // namespace candor
