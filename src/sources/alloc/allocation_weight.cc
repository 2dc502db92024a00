#include "src/sources/alloc/allocation_weight.h"

#include <cmath>

namespace candor {

AllocationWeight WeighAllocation(int64_t size, int64_t interval) {
  if (interval == 0 || size <= 0) return {size, 1};
  const auto bytes = static_cast<double>(size);
  const double objects = -1 / std::expm1(-bytes / static_cast<double>(interval));
  return {std::llround(bytes * objects), objects};
}

AllocationWeight ThinAllocation(AllocationWeight weight, int64_t interval, double chance) {
  if (weight.bytes >= interval) return weight;
  const double kept = static_cast<double>(weight.bytes) / static_cast<double>(interval);
  if (chance >= kept) return {0, 0};
  return {interval, weight.objects / kept};
}

}  // namespace candor
