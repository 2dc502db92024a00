#pragma once

#include "src/jvm/stub_names.h"
#include "src/jvm/vm_layout.h"
#include "src/jvm/vm_tables.h"

namespace candor {

// From JDK 26 a jmethodID is a number, which only the JVM can look up (JDK-8268406).
inline bool IdsPointToMethods(int jdk_version) { return jdk_version <= 25; }

// Everything that a stack walk needs to know of the JDK's version is settled here. For a live JVM.
// Throws std::runtime_error, naming what is missing, if it is not one that we understand.
VmLayout ReadVmLayout(const VmTables& tables, const StubNames& stubs, int jdk_version,
                      size_t jni_env_offset);

}  // namespace candor
