#pragma once

#include <jvmti.h>

#include <optional>
#include <string>
#include <vector>

#include "src/jvm/owners.h"
#include "src/record/sample.h"
#include "src/ringbuffer/ring.h"

namespace candor {

// A sample of the calling thread's stack now, for a source that runs in a callback of the JVM's:
//
//   StackSample sample(jvmti, jni, thread, depth, path);
//   sample.header.weight = blocked_ns;
//   sample.header.objects = 1;
//   if (!sample.WriteTo(ring)) losses.Add(sample.header);
class StackSample {
 public:
  // `current` is never null: JDK 21 would then halt the mounting of all virtual threads meanwhile,
  // and can deadlock. The subject is text in UTF-8 or a class, as the event's leaf says.
  StackSample(jvmtiEnv* jvmti, JNIEnv* jni, jthread current, int depth, std::string subject = "");
  StackSample(jvmtiEnv* jvmti, JNIEnv* jni, jthread current, int depth, jclass subject);

  bool WriteTo(Ring& ring) const;

  SampleHeader header;
  std::optional<uint32_t> survivor_number;  // these two are the sections of the same names
  std::optional<int64_t> duration_ns;

 private:
  std::vector<RawFrame> frames_;
  std::string text_;
  JvmtiString signature_;
};

}  // namespace candor
