#pragma once

#include <jvmti.h>

#include <optional>
#include <string>

#include "src/jvm/owners.h"
#include "src/record/sample.h"
#include "src/ringbuffer/ring.h"
#include "src/sources/jvm_traits.h"
#include "src/sources/own_stack.h"

namespace candor {

// A sample of the calling thread's stack now, for a source that runs in a callback of the JVM's:
//
//   StackSample sample(jvm, jni, thread, depth, path);
//   sample.header.weight = blocked_ns;
//   sample.header.objects = 1;
//   host.Deliver(event, sample);
class StackSample {
 public:
  // `current` is never null. The subject is text in UTF-8 or a class, as the event's leaf says.
  StackSample(const JvmTraits& jvm, JNIEnv* jni, jthread current, int depth,
              std::string subject = "");
  StackSample(const JvmTraits& jvm, JNIEnv* jni, jthread current, int depth, jclass subject);

  // For a native method of Candor's own.
  void DropLeaf() { header.frame_count -= header.frame_count > 0 ? 1 : 0; }

  // What taking it has cost, as a Budget counts it.
  int64_t CostNs() const;

  bool WriteTo(Ring& ring) const;

  SampleHeader header;
  std::optional<uint32_t> survivor_number;  // these two are the sections of the same names
  std::optional<int64_t> duration_ns;

 private:
  const OwnStack stack_;
  std::string text_;
  JvmtiString signature_;
};

}  // namespace candor
