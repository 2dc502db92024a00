#include "src/sources/trace/hook_class.h"

#include "src/base/clock.h"
#include "src/jvm/boot_class.h"
#include "src/jvm/native_hook.h"
#include "src/jvm/owners.h"
#include "src/sources/trace/untraceable.h"

namespace candor {

HookClass::HookClass(JNIEnv* jni, const Natives& natives) {
  constexpr std::string_view kWhat = "define the class that traced methods call";
  const LocalFrame frame(jni);
  const std::string file = classfile::HookClass(kHookClass, TracedMethods::kProbe);
  jclass type = DefineBootClass(jni, kHookClass.data(), file, kWhat);
  const auto bind = [&](std::string_view name, std::string_view descriptor, auto* function) {
    RegisterBootNative(jni, type, std::string(name).c_str(), std::string(descriptor).c_str(),
                       reinterpret_cast<void*>(function));
  };
  bind(classfile::kEnter, classfile::kEnterType, natives.enter);
  bind(classfile::kExit, classfile::kTokenHookType, natives.exit);
  bind(classfile::kThrew, classfile::kTokenHookType, natives.threw);
  bind(classfile::kConstructed, classfile::kTokenHookType, natives.constructed);
  repeat_ = jni->GetStaticMethodID(type, "repeat", "(I)V");
  CheckNoException(jni, kWhat);
  type_ = static_cast<jclass>(jni->NewGlobalRef(type));
}

HookCost HookClass::Measure(JNIEnv* jni, TracedMethods& methods, CallCounter& counter,
                            int rounds) const {
  constexpr jint kCalls = 5000;
  counter.SetCost({});
  methods.At(TracedMethods::kProbe)->threshold_ns = INT64_MAX;
  HookCost least{0, INT64_MAX};
  for (; rounds > 0; --rounds) {
    const int64_t start_ns = NowNs();
    jni->CallStaticVoidMethod(type_, repeat_, kCalls);
    CheckNoException(jni, "time a traced call");
    const int64_t whole_ns = (NowNs() - start_ns) / kCalls;
    const int64_t inside_ns = counter.Take()[TracedMethods::kProbe].self_ns / kCalls;
    if (whole_ns < least.whole_ns) least = {inside_ns, whole_ns};
  }
  methods.At(TracedMethods::kProbe)->threshold_ns = TracedMethod::kOff;
  return least;
}

}  // namespace candor
