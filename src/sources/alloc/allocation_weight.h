#pragma once

#include <cstdint>

namespace candor {

struct AllocationWeight {
  int64_t bytes;
  double objects;
};

// How many objects and bytes one allocation sample stands for.
//
// The JVM marks bytes at random, one in `interval` on average, so an object of `size` bytes is
// sampled with probability p = 1 - exp(-size / interval) and stands for 1 / p objects. At 512 KiB,
// 32 bytes stand for 16,384.5 objects and 8 MiB for one. At an interval of zero p is 1.
//
// Pure; callable from any thread.
AllocationWeight WeighAllocation(int64_t size, int64_t interval);

// Lengthens the interval after the fact. A sample that weighs less than the longer `interval` stays
// with the chance weight / interval, and then weighs that; otherwise it weighs nothing. `chance` is
// drawn evenly from [0, 1).
AllocationWeight ThinAllocation(AllocationWeight weight, int64_t interval, double chance);

}  // namespace candor
