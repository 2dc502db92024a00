#include "src/sources/stack_sample.h"

#include <memory>
#include <utility>

#include "src/base/clock.h"
#include "src/jvm/method_names.h"
#include "src/labels/label_reader.h"

namespace candor {

StackSample::StackSample(jvmtiEnv* jvmti, JNIEnv* jni, jthread current, int depth,
                         std::string subject)
    : header{.time_ns = NowNs(), .tid = CurrentTid(), .labels = TheLabelReader().NumberFor(jni)},
      text_(std::move(subject)),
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
}

StackSample::StackSample(jvmtiEnv* jvmti, JNIEnv* jni, jthread current, int depth, jclass subject)
    : StackSample(jvmti, jni, current, depth) {
  jvmti->GetClassSignature(subject, signature_.Out(), nullptr);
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
  return ring.Write({BytesOf(header), std::as_bytes(std::span(frames_)),
                     if_any({Section::kSubject, subject.size()}), subject,
                     if_any({Section::kSurvivorNumber, number.size()}), number,
                     if_any({Section::kDuration, duration.size()}), duration});
}

}  // namespace candor
