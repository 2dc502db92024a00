#include "src/jvm/exiting_thread.h"

#include "src/jvm/owners.h"

namespace candor {
namespace {

bool HaveShutdownHooksRun(JNIEnv* jni, const VmTables& tables) {
  constexpr jint kSystemShutdown = 5;
  const LocalFrame frame(jni);
  jclass vm = tables.FindBootClass(jni, "jdk/internal/misc/VM");
  jfieldID level = vm == nullptr ? nullptr : jni->GetStaticFieldID(vm, "initLevel", "I");
  jni->ExceptionClear();
  return level != nullptr && jni->GetStaticIntField(vm, level) == kSystemShutdown;
}

}  // namespace

bool IsEndingTheJvm(jvmtiEnv* jvmti, JNIEnv* jni, const VmTables& tables, std::string_view name) {
  // Only in System.exit and Runtime.halt does a thread end with Java frames on its stack.
  jint frames = 0;
  if (jvmti->GetFrameCount(nullptr, &frames) == JVMTI_ERROR_NONE && frames > 0) return true;
  return name == "DestroyJavaVM" && HaveShutdownHooksRun(jni, tables);
}

}  // namespace candor
