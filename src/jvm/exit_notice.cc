#include "src/jvm/exit_notice.h"

#include <stdexcept>
#include <string_view>

#include "src/jvm/boot_class.h"
#include "src/jvm/native_hook.h"
#include "src/jvm/owners.h"
#include "src/jvm/vm_flags.h"

namespace candor {
namespace {

using namespace std::string_view_literals;

//   final class CandorExit implements Runnable { public native void run(); }
// clang-format off
constexpr std::string_view kExitHookClass =
    "\xca\xfe\xba\xbe\0\0\0\x32\0\x09"  // version 50, eight constants
    "\x01\0\x0a" "CandorExit" "\x07\0\x01"
    "\x01\0\x10" "java/lang/Object" "\x07\0\x03"
    "\x01\0\x12" "java/lang/Runnable" "\x07\0\x05"
    "\x01\0\x03" "run" "\x01\0\x03" "()V"
    "\0\x30\0\x02\0\x04\0\x01\0\x06\0\0\0\x01"  // one interface, no fields, one method
    "\x01\x01\0\x07\0\x08\0\0"
    "\0\0"sv;
// clang-format on

constexpr std::string_view kTellingOfExit = "tell of its exit in good time";

void (*exit_notice)(JNIEnv*) = nullptr;
void (*halt_jvm)(jint) = nullptr;

void RunExitHook(JNIEnv* jni, jobject) { exit_notice(jni); }

void NoticeAndHalt(JNIEnv* jni, jclass, jint status) {
  exit_notice(jni);
  halt_jvm(status);
}

// For a `main` that returns. Unlike an ordinary shutdown hook this is no thread, and runs last.
void AddExitHook(JNIEnv* jni, jclass shutdown) {
  // Of ten. The JDK has the first three, and other agents search from either end.
  constexpr jint kSlot = 7;
  jclass type = DefineBootClass(jni, "CandorExit", kExitHookClass, kTellingOfExit);
  RegisterBootNative(jni, type, "run", "()V", reinterpret_cast<void*>(RunExitHook));
  jobject hook = jni->AllocObject(type);
  CheckNoException(jni, kTellingOfExit);
  jmethodID add = jni->GetStaticMethodID(shutdown, "add", "(IZLjava/lang/Runnable;)V");
  CheckNoException(jni, kTellingOfExit);
  jni->CallStaticVoidMethod(shutdown, add, kSlot, JNI_TRUE, hook);
  CheckNoException(jni, kTellingOfExit);
}

}  // namespace

void AskForExitNotice(JNIEnv* jni, const VmTables& tables, void (*notice)(JNIEnv*)) {
  if (!IsFlagOn(tables, "UseZGC") && !IsFlagOn(tables, "UseShenandoahGC")) return;
  exit_notice = notice;
  halt_jvm = reinterpret_cast<void (*)(jint)>(tables.Symbol("JVM_Halt"));
  if (halt_jvm == nullptr) throw std::runtime_error("this JVM has no JVM_Halt");
  const LocalFrame frame(jni);
  const BootClass shutdown(jni, tables, "java/lang/Shutdown");
  RegisterBootNative(jni, shutdown.Type(), "halt0", "(I)V", reinterpret_cast<void*>(NoticeAndHalt));
  AddExitHook(jni, shutdown.Type());
}

}  // namespace candor
