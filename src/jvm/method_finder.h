#pragma once

#include <jni.h>

#include <cstddef>
#include <cstdint>

#include "src/jvm/vm_tables.h"

namespace candor {

// Finds HotSpot's Method for a jmethodID, whatever the id's value is, in one class that is never
// unloaded. For a Java thread. Both members throw std::runtime_error in an unfamiliar JVM.
class MethodFinder {
 public:
  MethodFinder(JNIEnv* jni, const VmTables& tables, jclass holder);

  // The address changes when the class is redefined.
  uintptr_t Find(jmethodID id) const;

 private:
  uintptr_t holder_;                                                          // the InstanceKlass
  size_t methods_, ids_, array_length_, array_items_, const_method_, idnum_;  // offsets
};

}  // namespace candor
