#include "src/sources/stack_sample.h"

#include <memory>

#include "src/base/clock.h"
#include "src/jvm/method_names.h"
#include "src/labels/label_reader.h"

namespace candor {

StackSample::StackSample(jvmtiEnv* jvmti, JNIEnv* jni, jthread current, int depth, jclass leaf)
    : header{.time_ns = NowNs(), .tid = CurrentTid(), .labels = TheLabelReader().NumberFor(jni)},
      signature_(jvmti) {
  // On the heap, as the thread may be close to overflowing its stack.
  const auto stack = std::make_unique_for_overwrite<jvmtiFrameInfo[]>(depth + 1);
  jint count = 0;
  if (current == nullptr ||
      jvmti->GetStackTrace(current, 0, depth + 1, stack.get(), &count) != JVMTI_ERROR_NONE) {
    count = 0;
    header.outcome = Outcome::kUnknownState;
  } else if (count > depth) {
    count = depth;
    header.outcome = Outcome::kTruncated;
  }
  header.frame_count = static_cast<uint16_t>(count);
  frames_.reserve(count);
  for (const jvmtiFrameInfo& frame : std::span(stack.get(), count)) {
    FeedNamesOf(jvmti, jni, frame.method);
    frames_.push_back({.bci = static_cast<int32_t>(frame.location),
                       .method = reinterpret_cast<uintptr_t>(frame.method)});
  }
  jvmti->GetClassSignature(leaf, signature_.Out(), nullptr);
}

}  // namespace candor
