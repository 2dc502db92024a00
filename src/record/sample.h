#pragma once

#include <sys/types.h>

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
  kGcActive,
  kUnknownNotJava,
  kNotWalkableNotJava,
  kUnknownJava,
  kNotWalkableJava,
  kDeoptimizing,
  kUnknownState,
};

// Laid out as AsyncGetCallTrace's frame, which can therefore write in place.
struct RawFrame {
  int32_t bci;  // negative where there is none
  uintptr_t method;
};

struct SampleHeader {
  int64_t time_ns = 0;
  int64_t weight = 0;  // CPU nanoseconds, or bytes
  double objects = 0;  // allocation only
  pid_t tid = 0;
  uint16_t frame_count = 0;
  Outcome outcome = Outcome::kWhole;
};

struct SampleView {
  // `record` is 8-byte aligned, as the ring's are.
  explicit SampleView(std::span<const std::byte> record)
      : header(*reinterpret_cast<const SampleHeader*>(record.data())),
        frames(reinterpret_cast<const RawFrame*>(&header + 1), header.frame_count),
        trailer(record.subspan(sizeof(header) + frames.size_bytes())) {}

  const SampleHeader& header;
  std::span<const RawFrame> frames;    // leaf first
  std::span<const std::byte> trailer;  // an allocation's class signature
};

template <typename T>
std::span<const std::byte> BytesOf(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

}  // namespace candor
