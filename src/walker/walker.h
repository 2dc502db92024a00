#pragma once

#include <jni.h>

#include <span>

#include "src/record/sample.h"

namespace candor {

struct Walk {
  Outcome outcome;
  uint16_t frame_count;
};

// Finds the Java stack of a thread that a signal has interrupted.
class Walker {
 public:
  explicit Walker(void* async_get_call_trace) : async_get_call_trace_(async_get_call_trace) {}

  // Async-signal-safe. `jni` is the interrupted thread's own, or null if it has none: JDK 8 crashes
  // on any other. `frames` has one more than the depth to keep, which is how truncation shows.
  Walk Run(JNIEnv* jni, void* context, std::span<RawFrame> frames) const;

 private:
  void* const async_get_call_trace_;
};

}  // namespace candor
