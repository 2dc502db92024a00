#pragma once

#include <atomic>
#include <cstdint>

#include "src/arch/arch.h"
#include "src/base/clock.h"

namespace candor {

// Nanoseconds for timing calls. Where the kernel trusts the processor's counter, reading that
// directly takes a third as long as the monotonic clock, which waits for earlier instructions.
class CallClock {
 public:
  // While no call is open. It takes 5 ms the first time.
  void Choose(bool may_use_counter);

  int64_t Now() const {
    const uint64_t scale = scale_.load(std::memory_order_relaxed);
    if (scale == 0) return NowNs();
    return static_cast<int64_t>(__uint128_t{arch::ReadCounter()} * scale >> kScaleBits);
  }

  // What to add to a recent time of this clock for that of the monotonic one.
  int64_t OffsetNs() const;

 private:
  static constexpr int kScaleBits = 32;

  uint64_t measured_scale_ = 0;
  std::atomic<uint64_t> scale_{0};  // zero for the monotonic clock
};

}  // namespace candor
