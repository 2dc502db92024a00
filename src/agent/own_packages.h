#pragma once

#include <jvmti.h>

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "src/jvm/vm_tables.h"
#include "src/profile/profile.h"

namespace candor {

// Finds the packages of the user's own code: that of the main class, unless it is a well-known
// launcher's, and those whose classes lie in a folder on the class path, as libraries' do not. It
// runs no Java code. For any Java thread.
class OwnPackages {
 public:
  OwnPackages(const VmTables& tables, jvmtiEnv* jvmti) : tables_(tables), jvmti_(jvmti) {}

  // Those found so far, after a look at this profile's methods.
  std::set<std::string> With(JNIEnv* jni, const Profile& profile, std::string_view class_path);

 private:
  void LookForMainClass(JNIEnv* jni);

  const VmTables& tables_;
  jvmtiEnv* const jvmti_;
  std::mutex mutex_;
  bool has_main_ = false;
  std::set<std::string, std::less<>> looked_for_;
  std::set<std::string> own_;
};

}  // namespace candor
