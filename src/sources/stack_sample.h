#pragma once

#include <jvmti.h>

#include <vector>

#include "src/jvm/owners.h"
#include "src/record/sample.h"
#include "src/ringbuffer/ring.h"

namespace candor {

// A sample of the calling thread's stack now, with a class for its leaf.
class StackSample {
 public:
  // `current` is never null: JDK 21 would then halt the mounting of all virtual threads meanwhile,
  // and can deadlock.
  StackSample(jvmtiEnv* jvmti, JNIEnv* jni, jthread current, int depth, jclass leaf);

  bool WriteTo(Ring& ring) const {
    return ring.Write({BytesOf(header), std::as_bytes(std::span(frames_)),
                       std::as_bytes(std::span(signature_.Text()))});
  }

  SampleHeader header;

 private:
  std::vector<RawFrame> frames_;
  JvmtiString signature_;
};

}  // namespace candor
