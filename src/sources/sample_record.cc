#include "src/sources/sample_record.h"

namespace candor {

bool SampleRecord::WriteTo(Ring& ring) const {
  const auto bytes_of = [](const auto& value) { return value ? BytesOf(*value) : Ring::Bytes(); };
  const auto all_of = [](const auto& items) { return std::as_bytes(std::span(items)); };
  const auto if_any = [](const SectionHeader& section) {
    return section.size != 0 ? BytesOf(section) : Ring::Bytes();
  };
  SampleHeader counted = header;
  counted.frame_count = static_cast<uint16_t>(frames.size());
  const Ring::Bytes number = bytes_of(survivor_number);
  const Ring::Bytes duration = bytes_of(duration_ns);
  const Ring::Bytes registers = native ? BytesOf(native->header) : Ring::Bytes();
  const Ring::Bytes stack = native ? native->stack : Ring::Bytes();
  // clang-format off
  return ring.Write({BytesOf(counted), all_of(frames),
                     if_any({Section::kSubject, subject.size()}), all_of(subject),
                     if_any({Section::kMarker, marker.size()}), all_of(marker),
                     if_any({Section::kWaiter, waiter.size_bytes()}), all_of(waiter),
                     if_any({Section::kSurvivorNumber, number.size()}), number,
                     if_any({Section::kDuration, duration.size()}), duration,
                     if_any({Section::kNativeStack, registers.size() + stack.size()}), registers,
                     stack});
  // clang-format on
}

}  // namespace candor
