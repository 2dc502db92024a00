#pragma once

#include <jni.h>

#include <atomic>
#include <cstdint>

#include "src/jvm/java_threads.h"

namespace candor {

// Draws the distance to a thread's next allocation sample, in place of the JVM's own draw.
//
// The JVM has one random generator for all threads, and each new thread reseeds it with its
// address. Short threads take turns at a few addresses, so the same few distances would come up
// again and again, and their errors add up. JDK 11 also shortens the distance after a large object.
//
// The JVM's tables do not list the word that holds the distance. It is written only after several
// threads were seen to hold there exactly what the JVM draws from their addresses.
class SampleDistance {
 public:
  static constexpr int64_t kJvmDefaultInterval = 512 << 10;

  // Before the JVM's sampler is turned on, since idle threads then still hold their first draws.
  void Locate(JNIEnv* jni, JavaThreads& threads);

  // For the calling thread, when it starts and at each of its samples. Nothing unless located.
  void Redraw(JNIEnv* jni, int64_t interval) const;

 private:
  std::atomic<const JavaThreads*> threads_{nullptr};  // once located
};

}  // namespace candor
