#pragma once

#include <jvmti.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "src/classfile/class_rewriter.h"
#include "src/jvm/owners.h"

namespace candor {

// `a/b/C` as `a.b.C`, from modified UTF-8.
std::string WithDots(std::string_view internal_name);

// The classes that could be rewritten, as they are now. It keeps them from unloading.
class LoadedClasses {
 public:
  struct Class {
    jclass reference;
    std::string name;  // with dots
    bool has_boot_loader;
  };

  LoadedClasses(jvmtiEnv* jvmti, JNIEnv* jni);

  const std::vector<Class>& All() const { return classes_; }

  // False if the class is not linked yet, and so cannot tell.
  bool ForEachMethod(const Class& type,
                     const std::function<void(const classfile::Method&)>& visit) const;

  // A pattern that is near to this one and matches something; empty if none is near.
  std::string NearestTo(std::string_view pattern) const;

 private:
  jvmtiEnv* const jvmti_;
  // Global, or -Xcheck:jni would count them against each callback that comes meanwhile.
  std::vector<std::shared_ptr<_jobject>> references_;
  std::vector<Class> classes_;
};

}  // namespace candor
