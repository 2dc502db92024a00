// The native methods of Loading.

#include <dlfcn.h>
#include <jni.h>
#include <link.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <future>
#include <thread>

extern "C" JNIEXPORT void JNICALL Java_Loading_compute(JNIEnv*, jclass) {
  [[maybe_unused]] volatile int sink = 0;
  for (int i = 0; i < 1'000'000; ++i) sink = i;
}

extern "C" JNIEXPORT jboolean JNICALL Java_Loading_loadAndUnload(JNIEnv*, jclass) {
  void* const library = dlopen("libresolv.so.2", RTLD_NOW);
  return library != nullptr && dlclose(library) == 0 ? JNI_TRUE : JNI_FALSE;
}

extern "C" JNIEXPORT void JNICALL Java_Loading_haveLockHeldForGood(JNIEnv*, jclass) {
  static std::promise<void> held;
  const auto stay = [](dl_phdr_info*, size_t, void*) -> int {
    held.set_value();
    for (;;) pause();
  };
  std::thread([stay] { dl_iterate_phdr(stay, nullptr); }).detach();
  held.get_future().wait();
}

extern "C" JNIEXPORT jboolean JNICALL Java_Loading_canChildUseLoader(JNIEnv*, jclass) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(5);
    _exit(dl_iterate_phdr([](dl_phdr_info*, size_t, void*) { return 0; }, nullptr));
  }
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0 ? JNI_TRUE : JNI_FALSE;
}
