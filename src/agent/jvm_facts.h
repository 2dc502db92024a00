#pragma once

#include <jvmti.h>

#include <mutex>
#include <optional>

#include "src/agent/own_packages.h"
#include "src/jvm/vm_tables.h"
#include "src/profile/profile.h"

namespace candor {

// What profiles say of this JVM. It is gathered for the first of them, so it costs nothing at
// launch, and from the JVM's tables and /proc, so it runs no Java code.
class JvmFacts {
 public:
  JvmFacts(jvmtiEnv* jvmti, const VmTables& tables) : jvmti_(jvmti), tables_(tables) {}

  // Says that all of the profile's threads are this JVM's. For any Java thread.
  void Claim(JNIEnv* jni, Profile& profile) const;

  const Jvm& Get() const;

 private:
  Jvm Gather() const;

  jvmtiEnv* const jvmti_;
  const VmTables& tables_;
  mutable std::mutex mutex_;
  mutable std::optional<Jvm> jvm_;
  mutable OwnPackages packages_{tables_, jvmti_};
};

}  // namespace candor
