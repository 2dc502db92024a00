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

// The same for JDK 11, whose sampler has a memory: it shortens each gap by however far
// the last sampled object reached past its mark, if the gap is longer than that. The bytes after a
// large sample are thus oversampled, and a run of 400 KB objects would read 15% high.
//
// `earlier_size` is that of the thread's last sampled object, and `distance` the bytes between its
// end and this one's start. In units of the interval, and averaged over where the mark fell in the
// earlier object of size s, no mark lies within a distance x with a probability proportional to
//
//   G(x) = s exp(-s - x)  +  [while x < s]  exp(-x) - (1 + s - x) exp(-s)
//
// so p = 1 - G(distance + size) / G(distance), which is the usual p from distance s on.
AllocationWeight WeighAllocationOnJdk11(int64_t size, int64_t interval, int64_t earlier_size,
                                        int64_t distance);

// Lengthens the interval after the fact. A sample that weighs less than the longer `interval` stays
// with the chance weight / interval, and then weighs that; otherwise it weighs nothing. `chance` is
// drawn evenly from [0, 1).
AllocationWeight ThinAllocation(AllocationWeight weight, int64_t interval, double chance);

}  // namespace candor
