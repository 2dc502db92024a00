#include "src/sources/exception/constructor_hook.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "src/classfile/bytes.h"
#include "src/classfile/throwable.h"
#include "src/jvm/boot_class.h"
#include "src/jvm/native_hook.h"
#include "src/jvm/retransform.h"

namespace candor {
namespace {

constexpr std::string_view kRewriting = "let Throwable be rewritten";

std::atomic<bool> is_throwable_wanted{false};
std::atomic<bool> has_rewritten_throwable{false};

void OnThrowableLoad(jvmtiEnv* jvmti, JNIEnv* jni, jclass redefined, jobject loader,
                     const char* name, jobject, jint size, const unsigned char* file,
                     jint* new_size, unsigned char** new_file) try {
  if (SpoilIfOvertaken(jvmti, jni, redefined, new_size, new_file) || !is_throwable_wanted) return;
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
  jclass type = DefineBootClass(jni, classfile::kMadeClass, file, kRewriting);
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
  is_throwable_wanted = true;
  SetEvent(jvmti.get(), JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true);
  Check(Retransform(jvmti.get(), jni, std::array{throwable_.Type()}), kRewriting);
  Check(has_rewritten_throwable ? JVMTI_ERROR_NONE : JVMTI_ERROR_INVALID_CLASS_FORMAT, kRewriting);
  jvmti_ = std::move(jvmti);
}

void ConstructorHook::Remove(JNIEnv* jni, bool restores) {
  if (!jvmti_) return;
  jvmtiEnv* const jvmti = jvmti_->get();
  is_throwable_wanted = false;
  if (restores) Retransform(jvmti, jni, std::array{throwable_.Type()});
  jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr);
  jvmti_.reset();
}

}  // namespace candor
