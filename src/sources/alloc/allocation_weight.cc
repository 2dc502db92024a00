#include "src/sources/alloc/allocation_weight.h"

#include <cmath>

namespace candor {

AllocationWeight WeighAllocation(int64_t size, int64_t interval) {
  if (interval == 0 || size <= 0) return {size, 1};
  const auto bytes = static_cast<double>(size);
  const double objects = -1 / std::expm1(-bytes / static_cast<double>(interval));
  return {std::llround(bytes * objects), objects};
}

AllocationWeight WeighAllocationOnJdk11(int64_t size, int64_t interval, int64_t earlier_size,
                                        int64_t distance) {
  // After an object this small the memory changes p by under 1%, for one sample in a hundred.
  const bool negligible = earlier_size < interval / 100;
  if (interval == 0 || size <= 0 || negligible || distance < 0 || distance >= earlier_size) {
    return WeighAllocation(size, interval);
  }
  const auto units = [&](int64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(interval);
  };
  const double s = units(earlier_size);
  // Scaled by exp(distance), which keeps it from vanishing after a huge object.
  const auto no_mark_within = [&, start = units(distance)](double x) {
    const double shortened = x < s ? std::exp(start - x) - (1 + s - x) * std::exp(start - s) : 0;
    return s * std::exp(start - s - x) + shortened;
  };
  const double p = 1 - no_mark_within(units(distance + size)) / no_mark_within(units(distance));
  if (!(p > 0 && p <= 1)) return WeighAllocation(size, interval);
  return {std::llround(static_cast<double>(size) / p), 1 / p};
}

AllocationWeight ThinAllocation(AllocationWeight weight, int64_t interval, double chance) {
  if (weight.bytes >= interval) return weight;
  const double kept = static_cast<double>(weight.bytes) / static_cast<double>(interval);
  if (chance >= kept) return {0, 0};
  return {interval, weight.objects / kept};
}

}  // namespace candor
