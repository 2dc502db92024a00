#pragma once

#include <linux/perf_event.h>

#include <array>
#include <cstdint>
#include <span>

namespace candor {

// The kernel's frames at a perf event's sample. Async-signal-safe.
class KernelStack {
 public:
  // Empties the event's buffer. Signals merge during a long system call, and then it holds several
  // samples, of which `chance` picks one.
  void TakeFrom(perf_event_mmap_page& buffer, uint64_t chance);

  // Innermost first; none if the thread was in its own code.
  std::span<const uint64_t> Addresses() const { return {addresses_.data(), size_}; }

  // The kernel's usual limit, kernel.perf_event_max_stack, is 127, which no stack of its own nears.
  static constexpr size_t kMostFrames = 64;

 private:
  std::array<uint64_t, kMostFrames> addresses_{};
  size_t size_ = 0;
};

}  // namespace candor
