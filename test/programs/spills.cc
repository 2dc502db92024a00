// The native methods of Spills.java.

#include <dlfcn.h>
#include <jni.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace {

void* volatile kept = nullptr;

struct Order {
  int bytes, times;
};

}  // namespace

extern "C" {

JNIEXPORT void* SpillAlone(void* order) {
  for (int i = 0; i < static_cast<Order*>(order)->times; ++i) {
    kept = std::calloc(1, static_cast<Order*>(order)->bytes);
    usleep(200);  // a burst would be sampled more thinly
  }
  return nullptr;
}

JNIEXPORT void Java_Spills_spill(JNIEnv*, jclass, jint bytes) { kept = std::malloc(bytes); }
JNIEXPORT void Java_Spills_spillWithNew(JNIEnv*, jclass, jint bytes) { kept = new char[bytes]; }

JNIEXPORT void Java_Spills_spillOnOwnThread(JNIEnv*, jclass, jint bytes, jint times) {
  Order order{bytes, times};
  pthread_t thread{};
  pthread_create(&thread, nullptr, SpillAlone, &order);
  pthread_join(thread, nullptr);
}

// Keeps the second quarter.
JNIEXPORT void Java_Spills_mapAndTrim(JNIEnv*, jclass, jint bytes) {
  auto* const start = static_cast<char*>(
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  munmap(start, bytes / 4);
  munmap(start + bytes / 2, bytes / 2);
}

JNIEXPORT void Java_Spills_tidy(JNIEnv*, jclass, jint bytes) {
  kept = std::malloc(bytes / 2);
  kept = std::realloc(kept, bytes);
  std::free(kept);
  void* aligned = nullptr;
  kept = posix_memalign(&aligned, 64, bytes) == 0 ? aligned : nullptr;
  std::free(kept);
  kept = new char[bytes];
  delete[] static_cast<char*>(kept);
}

// By the allocator's own count.
JNIEXPORT jlong Java_Spills_mallocBytes(JNIEnv*, jclass) {
  using Control = int (*)(const char*, void*, size_t*, void*, size_t);
  if (const auto control = reinterpret_cast<Control>(dlsym(RTLD_DEFAULT, "mallctl"))) {
    jlong taken = 0;
    jlong freed = 0;
    size_t size = sizeof(jlong);
    control("thread.allocated", &taken, &size, nullptr, 0);
    control("thread.deallocated", &freed, &size, nullptr, 0);
    return taken - freed;
  }
  const struct mallinfo2 info = mallinfo2();
  return static_cast<jlong>(info.uordblks + info.hblkhd);
}

JNIEXPORT jint Java_Spills_hookedSlots(JNIEnv*, jclass) {
  const auto is_hooked = [](void* own, const char* name) {
    kept = own;
    return kept != dlsym(RTLD_DEFAULT, name) ? 1 : 0;
  };
  return is_hooked(reinterpret_cast<void*>(malloc), "malloc") +
         is_hooked(reinterpret_cast<void*>(free), "free") +
         is_hooked(reinterpret_cast<void*>(mmap), "mmap");
}

}  // extern "C"
