// The native methods of Signals.

#include <jni.h>
#include <pthread.h>

#include <csignal>
#include <ctime>

extern "C" JNIEXPORT void JNICALL Java_Signals_takeSigprof(JNIEnv*, jclass) {
  std::signal(SIGPROF, [](int) {});
}

extern "C" JNIEXPORT void JNICALL Java_Signals_blockSigprof(JNIEnv*, jclass) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGPROF);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

extern "C" JNIEXPORT jboolean JNICALL Java_Signals_napIsInterrupted(JNIEnv*, jclass) {
  const timespec nap{0, 1'000'000};
  return nanosleep(&nap, nullptr) != 0 ? JNI_TRUE : JNI_FALSE;
}
