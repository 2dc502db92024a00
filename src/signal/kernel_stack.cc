#include "src/signal/kernel_stack.h"

#include <atomic>
#include <bit>

namespace candor {

// A sample is a header, a count and so many addresses. See perf_event_open(2).
void KernelStack::TakeFrom(perf_event_mmap_page& buffer, uint64_t chance) {
  const auto* const data = reinterpret_cast<const uint64_t*>(&buffer) + buffer.data_offset / 8;
  const auto word_at = [&](uint64_t position) { return data[position % buffer.data_size / 8]; };
  const uint64_t head = std::atomic_ref(buffer.data_head).load(std::memory_order_acquire);
  uint64_t samples = 0;
  for (uint64_t at = buffer.data_tail; at < head && buffer.data_size != 0;) {
    const auto header = std::bit_cast<perf_event_header>(word_at(at));
    if (header.size == 0) break;
    // The nth replaces the choice with a chance of one in n.
    chance = chance * 0x9e3779b97f4a7c15 + 1;
    if (header.type == PERF_RECORD_SAMPLE && (chance >> 32) % ++samples == 0) {
      size_ = 0;
      for (uint64_t next = at + 16; next < at + header.size && size_ < kMostFrames; next += 8) {
        if (word_at(next) < PERF_CONTEXT_MAX) addresses_[size_++] = word_at(next);
      }
    }
    at += header.size;
  }
  std::atomic_ref(buffer.data_tail).store(head, std::memory_order_release);
}

}  // namespace candor
