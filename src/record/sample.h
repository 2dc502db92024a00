#pragma once

#include <sys/types.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "src/arch/arch.h"

// What a sample looks like in a ring: a SampleHeader, its frames, then any sections.
namespace candor {

// Past this depth one record would take more than an eighth of a ring.
inline constexpr int kMaxDepth = 16384;

// How the walk of the Java stack ended.
enum class Outcome : uint8_t {
  kWhole,
  kNoJavaFrames,  // a thread of the JVM or of a library, or a Java thread being born or ending
  kTruncated,
  kFrozen,  // a virtual thread's outer frames are in the heap
  kBroken,  // the walk ended before the outermost frame
  kGcActive,
  kUnknownNotJava,
  kNotWalkableNotJava,
  kUnknownJava,
  kNotWalkableJava,
  kDeoptimizing,
  kUnknownState,
  // These two stand for time that a clock showed, and have no frames.
  kUnsampled,   // no signal found the thread at work
  kLostSignal,  // the thread blocks the signal, or something else has taken it
};

enum class RawKind : uint8_t { kJava, kInterpreted, kC1, kC2, kInlined, kStub };

// Laid out as AsyncGetCallTrace's frame, which can therefore write in place.
struct RawFrame {
  int32_t bci = -1;  // negative where there is none
  RawKind kind = RawKind::kJava;
  uintptr_t method = 0;  // a jmethodID, or an address in a stub
};
static_assert(sizeof(RawFrame) == 2 * sizeof(uintptr_t));

// Begins the section of a sample with native frames on top; a copy of the stack follows.
struct NativeHeader {
  arch::SavedRegisters registers{};
  uintptr_t stack_start = 0;
  uintptr_t stub = 0;  // the true pc, if the registers are those of a stub's native caller
  uintptr_t code_cache_begin = 0;  // both zero if unknown
  uintptr_t code_cache_end = 0;
  bool is_end_inferred = false;
  uintptr_t expected_end = 0;  // the Java caller's sp, if the walker knows it
};

// Of a wall sample.
enum class ThreadState : uint8_t {
  kRunning,
  kWaiting,
  kBlocked,   // on a monitor
  kAsBefore,  // no frames follow: it stands where its last sample that was not running stood
};

struct SampleHeader {
  int64_t time_ns = 0;
  int64_t weight = 0;  // in the event's unit
  double objects = 0;  // how many things it stands for
  pid_t tid = 0;
  uint16_t frame_count = 0;
  Outcome outcome = Outcome::kWhole;
  bool native_left_out = false;  // to spare a filling ring
  ThreadState state = ThreadState::kRunning;
  uint32_t labels = 0;  // the number of a LabelsNotice, or zero for none
};

// What only some samples have.
enum class Section : uint32_t {
  kNativeStack,     // a NativeHeader, then the copy of the stack
  kSubject,         // a class's signature or UTF-8 text, as the event's leaf says
  kSurvivorNumber,  // of a gauge: the uint32_t by which a Survivor will give its weight
  kDuration,        // the int64_t nanoseconds that each thing took, if not weight / objects
  kMarker,          // the name of a frame that goes on top of the others, from markers.h
  kWaiter,          // the innermost RawFrames of another thread, which waited for this one
  kKernelStack,     // uint64_t addresses, innermost first
};

// Stands before a section's bytes. Sections come in any order, and are not aligned.
struct SectionHeader {
  SectionHeader() = default;
  SectionHeader(Section section, size_t bytes) : tag(section), size(static_cast<uint32_t>(bytes)) {}

  Section tag{};
  uint32_t size = 0;
};

class SampleView {
 public:
  // `record` is 8-byte aligned, as the ring's are.
  explicit SampleView(std::span<const std::byte> record)
      : header(*reinterpret_cast<const SampleHeader*>(record.data())),
        frames(reinterpret_cast<const RawFrame*>(&header + 1), header.frame_count),
        sections_(record.subspan(sizeof(header) + frames.size_bytes())) {}

  // Empty if the sample has no such section.
  std::span<const std::byte> Find(Section tag) const {
    for (auto rest = sections_; !rest.empty();) {
      const auto section = Read<SectionHeader>(rest);
      if (section.tag == tag) return rest.subspan(sizeof(section), section.size);
      rest = rest.subspan(sizeof(section) + section.size);
    }
    return {};
  }

  // What a section begins with.
  template <typename T>
  std::optional<T> ValueOf(Section tag) const {
    const std::span<const std::byte> bytes = Find(tag);
    return bytes.empty() ? std::nullopt : std::optional(Read<T>(bytes));
  }

  std::string_view TextOf(Section tag) const {
    const std::span<const std::byte> bytes = Find(tag);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  const SampleHeader& header;
  std::span<const RawFrame> frames;  // leaf first

 private:
  template <typename T>
  static T Read(std::span<const std::byte> bytes) {
    T value;
    std::memcpy(&value, bytes.data(), sizeof(value));
    return value;
  }

  std::span<const std::byte> sections_;
};

template <typename T>
std::span<const std::byte> BytesOf(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

}  // namespace candor
