#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "src/record/sample.h"
#include "src/ringbuffer/ring.h"
#include "src/walker/native_copy.h"

namespace candor {

// All the parts of a sample, wherever they lie. Those after `frames` are the sections of sample.h.
struct SampleRecord {
  bool WriteTo(Ring& ring) const;

  SampleHeader header;                 // but for its count of frames
  std::span<const RawFrame> frames{};  // leaf first
  std::string_view subject{};
  std::string_view marker{};
  std::span<const RawFrame> waiter{};
  std::optional<uint32_t> survivor_number{};
  std::optional<int64_t> duration_ns{};
  std::optional<NativeCopy> native{};
};

}  // namespace candor
