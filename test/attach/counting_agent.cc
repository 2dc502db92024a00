// Stands in for Candor. It numbers its calls, so a second copy of it would start again from 1.

#include <jvmti.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* /*reserved*/) {
  static int calls = 0;
  const char* const order = options == nullptr ? "" : options;
  jvmtiEnv* jvmti = nullptr;
  jvmtiPhase phase{};
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_0) != JNI_OK ||
      jvmti->GetPhase(&phase) != JVMTI_ERROR_NONE || phase != JVMTI_PHASE_LIVE) {
    return 1;
  }
  if (std::strcmp(order, "fail") == 0) return -42;
  if (std::strcmp(order, "exit") == 0) _exit(0);
  if (std::strcmp(order, "fork") == 0) {
    const pid_t child = fork();
    if (child == 0) {
      char letter = 0;
      _exit(static_cast<int>(read(STDIN_FILENO, &letter, 1)));
    }
    dprintf(STDOUT_FILENO, "child %d\n", child);
    return 0;
  }
  dprintf(STDOUT_FILENO, "call %d: %s\n", ++calls, order);
  return 0;
}
