// Gives every method of every class its hooks, which only count. With the option `idle` it changes
// nothing.

#include <jvmti.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <span>
#include <vector>

#include "src/classfile/bytes.h"
#include "src/classfile/class_rewriter.h"
#include "src/classfile/hooks.h"
#include "src/jvm/native_hook.h"

namespace {

using namespace candor::classfile;

constexpr const char* kHooks = "java/lang/Hooks";
std::atomic<int64_t> rewritten, refused, entered, refused_by_jvm;

void Rewrite(jvmtiEnv* jvmti, JNIEnv*, jclass, jobject, const char* name, jobject, jint size,
             const unsigned char* file, jint* new_size, unsigned char** new_file) {
  if (name == nullptr || std::string_view(name) == kHooks) return;
  const auto choose = [](const Method& method) {
    return (method.access & (kNative | kAbstract)) == 0 ? std::optional<uint32_t>(1) : std::nullopt;
  };
  const Rewritten result = RewriteClass(
      {reinterpret_cast<const char*>(file), static_cast<size_t>(size)}, kHooks, choose);
  for (const Rewritten::Outcome& outcome : result.outcomes) {
    ++(outcome.why_not.empty() ? rewritten : refused);
    if (!outcome.why_not.empty())
      std::fprintf(stderr, "a method of %s %s\n", name, outcome.why_not.c_str());
  }
  if (result.bytes.empty()) return;
  jvmti->Allocate(*new_size = static_cast<jint>(result.bytes.size()), new_file);
  std::ranges::copy(result.bytes, *new_file);
}

jint Enter(JNIEnv*, jclass, jthread, jint, jint) {
  entered.store(entered.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  return 0;
}

void Ignore(JNIEnv*, jclass, jthread, jint) {}

void Begin(jvmtiEnv* jvmti, JNIEnv* jni, jthread) {
  const std::string file = HookClass(kHooks, 0);
  jclass hooks = jni->DefineClass(kHooks, nullptr, reinterpret_cast<const jbyte*>(file.data()),
                                  static_cast<jsize>(file.size()));
  for (const std::string_view name : {kEnter, kExit, kThrew, kConstructed}) {
    candor::RegisterBootNative(
        jni, hooks, name.data(), (name == kEnter ? kEnterType : kTokenHookType).data(),
        name == kEnter ? reinterpret_cast<void*>(Enter) : reinterpret_cast<void*>(Ignore));
  }
  jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr);
  jint count = 0;
  jclass* loaded = nullptr;
  jvmti->GetLoadedClasses(&count, &loaded);
  std::vector<jclass> classes(loaded, loaded + count);
  std::erase_if(classes, [&](jclass type) {
    jboolean is_modifiable = JNI_FALSE;
    jvmti->IsModifiableClass(type, &is_modifiable);
    return is_modifiable == JNI_FALSE;
  });
  refused_by_jvm = jvmti->RetransformClasses(static_cast<jint>(classes.size()), classes.data());
}

}  // namespace

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* option, void*) {
  if (option != nullptr) return JNI_OK;
  jvmtiEnv* jvmti = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2);
  jvmtiCapabilities wanted{};
  wanted.can_retransform_classes = 1;
  jvmti->AddCapabilities(&wanted);
  jvmtiEventCallbacks on{};
  on.ClassFileLoadHook = Rewrite;
  on.VMInit = Begin;
  on.VMDeath = [](jvmtiEnv*, JNIEnv*) {
    std::printf("truth rewritten %ld\ntruth refused %ld\ntruth entered %ld\ntruth error %ld\n",
                rewritten.load(), refused.load(), entered.load(), refused_by_jvm.load());
    std::fflush(stdout);
  };
  jvmti->SetEventCallbacks(&on, sizeof(on));
  for (const auto event : {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH})
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  return JNI_OK;
}
