#include "src/events/park_hook.h"

#include <stdexcept>
#include <string_view>

#include "src/jvm/owners.h"

namespace candor {
namespace {

using namespace std::string_view_literals;

// The JVM warns on standard output if a boot class's native method is replaced from anywhere but
// another boot class, so we define this one:
//
//   final class CandorNatives {
//     static void run(Class type, long function) { register(type, function); }
//     static native void register(Class type, long function);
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

void RegisterNative(JNIEnv* jni, jclass type, const char* name, const char* signature,
                    void* function) {
  const JNINativeMethod method{const_cast<char*>(name), const_cast<char*>(signature), function};
  jni->RegisterNatives(type, &method, 1);
}

void RegisterPark(JNIEnv* jni, jclass /*registrar*/, jclass unsafe, jlong function) {
  RegisterNative(jni, unsafe, "park", "(ZJ)V", reinterpret_cast<void*>(function));
}

}  // namespace

ParkHook::ParkHook(JNIEnv* jni, const VmTables& tables, int jdk_version) {
  constexpr std::string_view kWhat = "let Unsafe.park be watched";
  // A native method's function follows its Method, to which a jmethodID points up to JDK 25.
  const std::optional<size_t> method_size = tables.SizeOf({"Method"});
  if (!method_size || jdk_version > 25)
    throw std::runtime_error("this JVM's tables are unfamiliar");
  function_offset_ = *method_size;

  const LocalFrame frame(jni);
  jclass unsafe = jni->FindClass(jdk_version == 8 ? "sun/misc/Unsafe" : "jdk/internal/misc/Unsafe");
  CheckNoException(jni, kWhat);
  park_ = jni->GetMethodID(unsafe, "park", "(ZJ)V");
  CheckNoException(jni, kWhat);
  jclass registrar =
      jni->DefineClass("CandorNatives", nullptr, reinterpret_cast<const jbyte*>(kRegistrar.data()),
                       kRegistrar.size());
  CheckNoException(jni, kWhat);
  RegisterNative(jni, registrar, "register", kSignature, reinterpret_cast<void*>(RegisterPark));
  CheckNoException(jni, kWhat);
  register_ = jni->GetStaticMethodID(registrar, "run", kSignature);
  CheckNoException(jni, kWhat);
  unsafe_ = static_cast<jclass>(jni->NewGlobalRef(unsafe));
  registrar_ = static_cast<jclass>(jni->NewGlobalRef(registrar));
}

ParkHook::Park ParkHook::Current() const {
  return Peek<Park>(Peek<uintptr_t>(reinterpret_cast<uintptr_t>(park_)) + function_offset_);
}

void ParkHook::Register(JNIEnv* jni, Park function) const {
  jni->CallStaticVoidMethod(registrar_, register_, unsafe_, reinterpret_cast<jlong>(function));
  CheckNoException(jni, "replace Unsafe.park");
}

void ParkHook::Install(JNIEnv* jni, Park replacement) {
  if (installed_ != nullptr) return;
  original_ = Current();
  Register(jni, replacement);
  installed_ = replacement;
}

void ParkHook::Remove(JNIEnv* jni) {
  if (installed_ == nullptr || Current() != installed_) return;
  Register(jni, original_);
  installed_ = nullptr;
}

}  // namespace candor
