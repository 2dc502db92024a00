#include "src/jvm/owners.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "src/jvm/vm_layout.h"

namespace candor {
namespace {

constexpr jint kFewReferences = 16;

}  // namespace

void Check(jvmtiError error, std::string_view what) {
  if (error == JVMTI_ERROR_NONE) return;
  throw std::runtime_error("the JVM refused to " + std::string(what) + " (JVMTI error " +
                           std::to_string(error) + ")");
}

void CheckNoException(JNIEnv* jni, std::string_view what) {
  if (jni->ExceptionCheck() == JNI_FALSE) return;
  jni->ExceptionClear();
  throw std::runtime_error("the JVM failed to " + std::string(what));
}

int JdkVersion(jvmtiEnv* jvmti) {
  jint version = 0;
  jvmti->GetVersionNumber(&version);
  return std::max(8, (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR);
}

void SetEvent(jvmtiEnv* jvmti, jvmtiEvent event, bool enabled) {
  Check(jvmti->SetEventNotificationMode(enabled ? JVMTI_ENABLE : JVMTI_DISABLE, event, nullptr),
        "switch event " + std::to_string(event));
}

std::string SignatureOf(jvmtiEnv* jvmti, jclass type) {
  JvmtiString signature(jvmti);
  jvmti->GetClassSignature(type, signature.Out(), nullptr);
  return std::string(signature.Text());
}

OwnJvmti NewJvmti(JNIEnv* jni) {
  JavaVM* vm = nullptr;
  jvmtiEnv* jvmti = nullptr;
  if (jni->GetJavaVM(&vm) != JNI_OK ||
      vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) {
    throw std::runtime_error("the JVM gives no second JVMTI environment");
  }
  return {jvmti, [](jvmtiEnv* own) { own->DisposeEnvironment(); }};
}

bool IsCleared(JNIEnv* jni, jweak reference) {
  if (jni->GetVersion() > JNI_VERSION_1_8) return jni->IsSameObject(reference, nullptr) == JNI_TRUE;
  // On JDK 8 IsSameObject has G1 mark the referent. A weak reference is its slot's address, plus
  // one.
  return Peek<uintptr_t>(reinterpret_cast<uintptr_t>(reference) & ~uintptr_t{1}) == 0;
}

LocalFrame::LocalFrame(JNIEnv* jni) : jni_(jni) {
  if (jni->PushLocalFrame(kFewReferences) != JNI_OK) {
    jni->ExceptionClear();
    throw std::runtime_error("the JVM has no room for local references");
  }
}

void LocalFrame::Expect(size_t references) {
  // HotSpot refuses past 65,536 but holds any number all the same.
  jni_->EnsureLocalCapacity(static_cast<jint>(references) + kFewReferences);
  jni_->ExceptionClear();
}

}  // namespace candor
