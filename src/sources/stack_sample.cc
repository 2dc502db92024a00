#include "src/sources/stack_sample.h"

#include <utility>

#include "src/base/clock.h"
#include "src/labels/label_reader.h"
#include "src/record/budget.h"
#include "src/sources/sample_record.h"
#include "src/sources/watch/roster.h"

namespace candor {

StackSample::StackSample(const JvmTraits& jvm, JNIEnv* jni, jthread current, int depth,
                         std::string subject)
    : header{.time_ns = NowNs(), .tid = OwnTid(), .labels = TheLabelReader().NumberFor(jni)},
      stack_(jvm.Jvmti(), jvm.TheWalker(), jni, current, depth),
      text_(std::move(subject)),
      signature_(jvm.Jvmti()) {
  header.frame_count = static_cast<uint16_t>(stack_.Frames().size());
  header.outcome = stack_.TheOutcome();
}

StackSample::StackSample(const JvmTraits& jvm, JNIEnv* jni, jthread current, int depth,
                         jclass subject)
    : StackSample(jvm, jni, current, depth) {
  jvm.Jvmti()->GetClassSignature(subject, signature_.Out(), nullptr);
}

int64_t StackSample::CostNs() const {
  constexpr size_t kSurelyFreeFrames = 64;
  if (stack_.WasWalked() && header.frame_count <= kSurelyFreeFrames) return 0;
  // Recursion is walked faster than the processor can take it, and its ring would overflow.
  constexpr int64_t kProcessingOfFrameNs = 40;
  return Budget::CostOf(NowNs() - header.time_ns + header.frame_count * kProcessingOfFrameNs,
                        header.frame_count);
}

bool StackSample::WriteTo(Ring& ring) const {
  return SampleRecord{.header = header,
                      .frames = stack_.Frames().last(header.frame_count),
                      .subject = text_.empty() ? signature_.Text() : text_,
                      .survivor_number = survivor_number,
                      .duration_ns = duration_ns}
      .WriteTo(ring);
}

}  // namespace candor
