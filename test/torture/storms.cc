// The native methods of Storms.

#include <dlfcn.h>
#include <jni.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace {

void ChurnMemory() {
  std::array<void* volatile, 16> blocks{};
  for (size_t i = 0; i < 20'000; ++i) {
    std::free(blocks.at(i % blocks.size()));
    blocks.at(i % blocks.size()) = std::malloc((4 + i * 7 % 61) << 10);
  }
  for (void* const block : blocks) std::free(block);
}

}  // namespace

extern "C" JNIEXPORT void JNICALL Java_Storms_churnMemory(JNIEnv*, jclass) { ChurnMemory(); }

extern "C" JNIEXPORT void JNICALL Java_Storms_churnMemoryOnOwnThread(JNIEnv*, jclass) {
  std::thread([] {
    // Long enough for the agent to find the thread. A fixed count would take minutes when every
    // call is sampled.
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
    while (std::chrono::steady_clock::now() < end) ChurnMemory();
  }).join();
}

extern "C" JNIEXPORT jboolean JNICALL Java_Storms_visitLibrary(JNIEnv* jni, jclass, jstring path,
                                                               jboolean unloads) {
  const char* const name = jni->GetStringUTFChars(path, nullptr);
  void* const library = dlopen(name, RTLD_LAZY);
  jni->ReleaseStringUTFChars(path, name);
  if (library == nullptr) return JNI_FALSE;
  reinterpret_cast<int (*)(int)>(dlsym(library, "Work"))(50'000);
  if (unloads == JNI_TRUE) dlclose(library);
  return JNI_TRUE;
}

extern "C" JNIEXPORT void JNICALL Java_Storms_attachAndDetach(JNIEnv* jni, jclass) {
  JavaVM* vm = nullptr;
  jni->GetJavaVM(&vm);
  std::thread([vm] {
    for (int i = 0; i < 3; ++i) {
      JNIEnv* own = nullptr;
      if (vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&own), nullptr) != JNI_OK)
        return;
      for (int j = 0; j < 10; ++j) own->NewByteArray(16 << 10);
      vm->DetachCurrentThread();
    }
  }).join();
}

extern "C" JNIEXPORT jint JNICALL Java_Storms_forkAndWait(JNIEnv*, jclass, jint code) {
  const pid_t child = fork();
  if (child == 0) _exit(code);
  int status = 0;
  pid_t ended = -1;
  do {
    ended = waitpid(child, &status, 0);
  } while (ended < 0 && errno == EINTR);
  return ended == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

extern "C" JNIEXPORT void JNICALL Java_Storms_callBack(JNIEnv* jni, jclass type) {
  static jmethodID back = jni->GetStaticMethodID(type, "calledBack", "()V");
  if (back != nullptr) jni->CallStaticVoidMethod(type, back);
  // The overflow goes on to the caller, but JDK 8's -Xcheck:jni warns unless it was asked for.
  jni->ExceptionCheck();
}
