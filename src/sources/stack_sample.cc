#include "src/sources/stack_sample.h"

#include <utility>

#include "src/base/clock.h"
#include "src/labels/label_reader.h"
#include "src/record/budget.h"

namespace candor {
namespace {

// Of a carrier, for a virtual thread.
pid_t OwnTid() {
  thread_local pid_t tid = 0;
  return tid != 0 ? tid : tid = CurrentTid();
}

}  // namespace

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
  const auto bytes_of = [](const auto& value) { return value ? BytesOf(*value) : Ring::Bytes(); };
  const auto if_any = [](const SectionHeader& section) {
    return section.size != 0 ? BytesOf(section) : Ring::Bytes();
  };
  const std::string_view text = text_.empty() ? signature_.Text() : text_;
  const Ring::Bytes subject = std::as_bytes(std::span(text));
  const Ring::Bytes number = bytes_of(survivor_number);
  const Ring::Bytes duration = bytes_of(duration_ns);
  return ring.Write({BytesOf(header), std::as_bytes(stack_.Frames().last(header.frame_count)),
                     if_any({Section::kSubject, subject.size()}), subject,
                     if_any({Section::kSurvivorNumber, number.size()}), number,
                     if_any({Section::kDuration, duration.size()}), duration});
}

}  // namespace candor
