#pragma once

#include <jni.h>

#include <optional>
#include <string>
#include <string_view>

#include "src/jvm/vm_tables.h"

namespace candor {

// One of the JDK's own classes, kept for good, whose private members JNI can reach. For any Java
// thread. Asking for a member initializes the class. Throws std::runtime_error for what is missing.
class BootClass {
 public:
  BootClass(JNIEnv* jni, const VmTables& tables, const char* name);

  jclass Type() const { return type_; }
  bool HasInstance(JNIEnv* jni, jobject object) const {
    return object != nullptr && jni->IsInstanceOf(object, type_) == JNI_TRUE;
  }

  jfieldID Field(JNIEnv* jni, const char* name, const char* signature) const;
  jmethodID Method(JNIEnv* jni, const char* name, const char* signature) const;
  jobject Static(JNIEnv* jni, const char* name, const char* signature) const;  // a local reference
  std::optional<jint> Constant(JNIEnv* jni, const char* name) const;

 private:
  template <typename Found>
  Found Require(JNIEnv* jni, Found found, const char* member) const;

  const char* name_;
  jclass type_ = nullptr;
};

// Adds a class of Candor's own to the boot loader, and returns a local reference. Throws
// std::runtime_error, saying that it cannot do `what`.
jclass DefineBootClass(JNIEnv* jni, const char* name, std::string_view file, std::string_view what);

// In modified UTF-8; empty for null.
std::string TextOf(JNIEnv* jni, jobject string);

}  // namespace candor
