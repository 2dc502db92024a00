#include "src/sources/exception/constructor_hook.h"

#include <algorithm>
#include <atomic>

#include "src/classfile/bytes.h"
#include "src/classfile/throwable.h"
#include "src/jvm/native_hook.h"

namespace candor {
namespace {

constexpr std::string_view kRewriting = "let Throwable be rewritten";

std::atomic<bool> has_rewritten_throwable{false};

void OnThrowableLoad(jvmtiEnv* jvmti, JNIEnv*, jclass, jobject loader, const char* name, jobject,
                     jint size, const unsigned char* file, jint* new_size,
                     unsigned char** new_file) try {
  if (loader != nullptr || name == nullptr || name != std::string_view("java/lang/Throwable"))
    return;
  const std::string rewritten =
      classfile::RewriteThrowable({reinterpret_cast<const char*>(file), static_cast<size_t>(size)});
  Check(jvmti->Allocate(std::ssize(rewritten), new_file), kRewriting);
  std::ranges::copy(rewritten, *new_file);
  *new_size = static_cast<jint>(rewritten.size());
  has_rewritten_throwable = true;
} catch (const std::exception&) {
  has_rewritten_throwable = false;
}

}  // namespace

ConstructorHook::ConstructorHook(JNIEnv* jni, const JvmTraits& jvm, Function function)
    : throwable_(jni, jvm.Tables(), "java/lang/Throwable"),
      cause_(throwable_.Field(jni, "cause", "Ljava/lang/Throwable;")) {
  const LocalFrame frame(jni);
  const std::string file = classfile::MadeClass();
  jclass type =
      jni->DefineClass(classfile::kMadeClass, nullptr, reinterpret_cast<const jbyte*>(file.data()),
                       static_cast<jsize>(file.size()));
  CheckNoException(jni, kRewriting);
  RegisterBootNative(jni, type, classfile::kMade, classfile::kMadeType,
                     reinterpret_cast<void*>(function));
  // This initializes it now, and not for an exception on a full stack.
  jni->GetStaticMethodID(type, classfile::kMade, classfile::kMadeType);
  CheckNoException(jni, kRewriting);
}

// The event stays on, in case another agent has the class transformed anew.
void ConstructorHook::Install(JNIEnv* jni) {
  OwnJvmti jvmti = NewJvmti(jni);
  jvmtiCapabilities capability{};
  capability.can_retransform_classes = 1;
  Check(jvmti->AddCapabilities(&capability), kRewriting);
  jvmtiEventCallbacks callbacks{};
  callbacks.ClassFileLoadHook = OnThrowableLoad;
  Check(jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks)), kRewriting);
  SetEvent(jvmti.get(), JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true);
  jclass type = throwable_.Type();
  Check(jvmti->RetransformClasses(1, &type), kRewriting);
  Check(has_rewritten_throwable ? JVMTI_ERROR_NONE : JVMTI_ERROR_INVALID_CLASS_FORMAT, kRewriting);
  jvmti_ = std::move(jvmti);
}

void ConstructorHook::Remove(bool restores) {
  if (!jvmti_) return;
  jvmtiEnv* const jvmti = jvmti_->get();
  jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr);
  jclass type = throwable_.Type();
  if (restores) jvmti->RetransformClasses(1, &type);
  jvmti_.reset();
}

}  // namespace candor
