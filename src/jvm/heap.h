#pragma once

#include <jni.h>

#include "src/jvm/vm_tables.h"

namespace candor {

// What the JVM tells of its heap. For any Java thread.
class Heap {
 public:
  Heap(const VmTables& tables, int jdk_version) : tables_(tables), jdk_version_(jdk_version) {}

  // Whether a twentieth of it, and 8 MiB, are free.
  bool HasRoom() const;

  int64_t UsedBytes() const { return committed_ && free_ ? committed_() - free_() : 0; }
  int64_t MostBytes() const { return most_ != nullptr ? most_() : 0; }

  // Generational ZGC clears weak references only in a major collection. Until then each keeps its
  // object alive, and all that it refers to.
  bool KeepsWeaklyReachable() const;

  // JDK 8 ends G1's marking thread before VMDeath, and a collection that then waits for it hangs
  // the JVM for ever. So there are none while the profile is written: threads that need one wait.
  void PrepareForExit(JNIEnv* jni);
  void HoldCollectionsForExit(JNIEnv* jni) const;

 private:
  using Gauge = jlong (*)();
  Gauge Find(const char* name) const { return reinterpret_cast<Gauge>(tables_.Symbol(name)); }

  const VmTables& tables_;
  const int jdk_version_;
  jarray array_to_pin_ = nullptr;
  const Gauge most_ = Find("JVM_MaxMemory");
  const Gauge committed_ = Find("JVM_TotalMemory");
  const Gauge free_ = Find("JVM_FreeMemory");
};

}  // namespace candor
