#include "src/jvm/native_hook.h"

#include <stdexcept>
#include <string_view>

#include "src/jvm/boot_class.h"
#include "src/jvm/owners.h"
#include "src/jvm/read_vm_layout.h"

namespace candor {
namespace {

using namespace std::string_view_literals;

// The JVM warns on standard output if a boot class's native method is replaced from anywhere but
// another boot class, so we define this one:
//
//   final class CandorNatives {
//     static void run(Class type, long method) { register(type, method); }
//     static native void register(Class type, long method);
//   }
// clang-format off
constexpr std::string_view kRegistrar =
    "\xca\xfe\xba\xbe\0\0\0\x32\0\x0b"  // version 50, ten constants
    "\x01\0\x0d" "CandorNatives" "\x07\0\x01"
    "\x01\0\x10" "java/lang/Object" "\x07\0\x03"
    "\x01\0\x03" "run" "\x01\0\x08" "register" "\x01\0\x15" "(Ljava/lang/Class;J)V"
    "\x0c\0\x06\0\x07" "\x0a\0\x02\0\x08" "\x01\0\x04" "Code"
    "\0\x30\0\x02\0\x04\0\0\0\0\0\x02"              // no interfaces or fields, two methods
    "\0\x08\0\x05\0\x07\0\x01\0\x0a\0\0\0\x12"      // run
    "\0\x03\0\x03\0\0\0\x06\x2a\x1f\xb8\0\x09\xb1"  // aload_0, lload_1, invokestatic, return
    "\0\0\0\0"
    "\x01\x08\0\x06\0\x07\0\0"  // register
    "\0\0"sv;
// clang-format on
constexpr const char* kSignature = "(Ljava/lang/Class;J)V";

constexpr std::string_view kReplacing = "let a native method be replaced";

JNINativeMethod Native(const char* name, const char* signature, void* function) {
  return {const_cast<char*>(name), const_cast<char*>(signature), function};
}

void RegisterFromBootClass(JNIEnv* jni, jclass /*registrar*/, jclass type, jlong method) {
  jni->RegisterNatives(type, reinterpret_cast<const JNINativeMethod*>(method), 1);
}

jclass DefineRegistrar(JNIEnv* jni) {
  const LocalFrame frame(jni);
  jclass registrar = DefineBootClass(jni, "CandorNatives", kRegistrar, kReplacing);
  const JNINativeMethod method =
      Native("register", kSignature, reinterpret_cast<void*>(RegisterFromBootClass));
  jni->RegisterNatives(registrar, &method, 1);
  CheckNoException(jni, kReplacing);
  return static_cast<jclass>(jni->NewGlobalRef(registrar));
}

}  // namespace

void RegisterBootNative(JNIEnv* jni, jclass holder, const char* name, const char* signature,
                        void* function) {
  // A class can be defined only once.
  static auto* const registrar = DefineRegistrar(jni);
  jmethodID run = jni->GetStaticMethodID(registrar, "run", kSignature);
  CheckNoException(jni, kReplacing);
  const JNINativeMethod method = Native(name, signature, function);
  jni->CallStaticVoidMethod(registrar, run, holder, reinterpret_cast<jlong>(&method));
  CheckNoException(jni, kReplacing);
}

NativeHook::NativeHook(JNIEnv* jni, const VmTables& tables, int jdk_version, const Method& method)
    : method_(method) {
  // A native method's function follows its Method.
  const std::optional<size_t> method_size = tables.SizeOf({"Method"});
  if (!method_size) throw std::runtime_error("this JVM's tables are unfamiliar");
  function_offset_ = *method_size;

  const LocalFrame frame(jni);
  jclass holder = jni->FindClass(method.holder);
  CheckNoException(jni, kReplacing);
  id_ = jni->GetMethodID(holder, method.name, method.signature);
  CheckNoException(jni, kReplacing);
  holder_ = static_cast<jclass>(jni->NewGlobalRef(holder));
  if (!IdsPointToMethods(jdk_version)) finder_.emplace(jni, tables, holder);
}

void* NativeHook::Current() const {
  const uintptr_t method =
      finder_ ? finder_->Find(id_) : Peek<uintptr_t>(reinterpret_cast<uintptr_t>(id_));
  return Peek<void*>(method + function_offset_);
}

void NativeHook::Register(JNIEnv* jni, void* function) const {
  RegisterBootNative(jni, holder_, method_.name, method_.signature, function);
}

void NativeHook::Install(JNIEnv* jni, void* replacement) {
  // Another tool's function may be calling ours, which must not call it back.
  if (installed_ != nullptr && Current() != original_) return;
  original_ = Current();
  Register(jni, replacement);
  installed_ = replacement;
}

void NativeHook::Remove(JNIEnv* jni) {
  if (installed_ == nullptr || Current() != installed_) return;
  Register(jni, original_);
  installed_ = nullptr;
}

}  // namespace candor
