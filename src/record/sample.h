#pragma once

#include <sys/types.h>
#include <sys/ucontext.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

// What a sample looks like in a ring: a SampleHeader, its frames, then its trailer.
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

inline constexpr size_t kSavedRegisters = 17;

// Begins the trailer of a sample with native frames on top; a copy of the stack follows.
struct NativeHeader {
  std::array<greg_t, kSavedRegisters> registers{};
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
  int64_t weight = 0;  // CPU nanoseconds, or bytes
  double objects = 0;  // or waits for a lock
  pid_t tid = 0;
  uint16_t frame_count = 0;
  Outcome outcome = Outcome::kWhole;
  bool native_left_out = false;  // to spare a filling ring
  ThreadState state = ThreadState::kRunning;
  uint32_t labels = 0;       // the number of a LabelsNotice, or zero for none
  uint32_t live_number = 0;  // by which a Survivor will give its weight
};

struct SampleView {
  // `record` is 8-byte aligned, as the ring's are.
  explicit SampleView(std::span<const std::byte> record)
      : header(*reinterpret_cast<const SampleHeader*>(record.data())),
        frames(reinterpret_cast<const RawFrame*>(&header + 1), header.frame_count),
        trailer(record.subspan(sizeof(header) + frames.size_bytes())) {}

  // For a CPU sample that has a trailer.
  const NativeHeader& Native() const {
    return *reinterpret_cast<const NativeHeader*>(trailer.data());
  }

  const SampleHeader& header;
  std::span<const RawFrame> frames;    // leaf first
  std::span<const std::byte> trailer;  // an allocation's class signature, or native frames
};

template <typename T>
std::span<const std::byte> BytesOf(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

}  // namespace candor
