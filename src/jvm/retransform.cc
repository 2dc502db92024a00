#include "src/jvm/retransform.h"

#include <vector>

#include "src/jvm/owners.h"

namespace candor {
namespace {

struct Attempt {
  std::vector<jint> Versions(JNIEnv* jni) const {
    std::vector<jint> now;
    for (jclass type : classes) now.push_back(jni->GetIntField(type, version));
    return now;
  }

  std::span<const jclass> classes;
  jfieldID version;
  std::vector<jint> versions{};
  bool is_checked = false;
  bool is_overtaken = false;
};

// The hook runs on the thread that asked.
thread_local Attempt* own_attempt = nullptr;

}  // namespace

jvmtiError Retransform(jvmtiEnv* jvmti, JNIEnv* jni, std::span<const jclass> classes) {
  constexpr int kMostAttempts = 16;
  if (classes.empty()) return JVMTI_ERROR_NONE;
  const LocalFrame frame(jni);
  jfieldID version = jni->GetFieldID(jni->GetObjectClass(classes[0]), "classRedefinedCount", "I");
  jni->ExceptionClear();
  if (version == nullptr) return JVMTI_ERROR_NOT_AVAILABLE;
  for (int attempts = 1;; ++attempts) {
    Attempt attempt{classes, version};
    attempt.versions = attempt.Versions(jni);
    own_attempt = &attempt;
    const jvmtiError error =
        jvmti->RetransformClasses(static_cast<jint>(classes.size()), classes.data());
    own_attempt = nullptr;
    jni->ExceptionClear();
    if (!attempt.is_overtaken || attempts == kMostAttempts) return error;
  }
}

bool SpoilIfOvertaken(jvmtiEnv* jvmti, JNIEnv* jni, jclass redefined, jint* new_size,
                      unsigned char** new_file) {
  Attempt* const attempt = redefined == nullptr ? nullptr : own_attempt;
  if (attempt == nullptr) return false;
  // By the first call the JVM holds the locks of all the classes.
  if (!attempt->is_checked) attempt->is_overtaken = attempt->Versions(jni) != attempt->versions;
  attempt->is_checked = true;
  if (!attempt->is_overtaken) return false;
  if (jvmti->Allocate(1, new_file) == JVMTI_ERROR_NONE) {
    **new_file = 0;
    *new_size = 1;
  }
  return true;
}

}  // namespace candor
