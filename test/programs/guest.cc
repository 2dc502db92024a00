// The native methods of CallGraph and Natives.

#include <jni.h>

#include <array>
#include <cstdlib>

namespace guest {

volatile int sink;

[[gnu::noinline]] int Compare(const void* a, const void* b) {
  for (int i = 0; i < 50; ++i) sink = i;
  return *static_cast<const int*>(a) - *static_cast<const int*>(b);
}

[[gnu::noinline]] void Sort() {
  std::array<int, 200> numbers{};
  for (size_t i = 0; i < numbers.size(); ++i) numbers.at(i) = static_cast<int>(i * 7919 % 211);
  std::qsort(numbers.data(), numbers.size(), sizeof(int), Compare);
  sink = numbers[0];
}

}  // namespace guest

extern "C" JNIEXPORT void JNICALL Java_Natives_sort(JNIEnv*, jclass) {
  guest::Sort();
  guest::sink = 0;
}

extern "C" JNIEXPORT void JNICALL Java_CallGraph_round_1jni_1out(JNIEnv* jni, jclass type,
                                                                 jint calls) {
  static jmethodID back = jni->GetStaticMethodID(type, "round_jni_out_back", "()V");
  for (int i = 0; i < calls; ++i) jni->CallStaticVoidMethod(type, back);
}
