#include "src/events/allocation_weight.h"

#include <cmath>

namespace candor {

AllocationWeight WeighAllocation(int64_t size, int64_t interval) {
  if (interval == 0 || size <= 0) return {size, 1};
  const auto bytes = static_cast<double>(size);
  const double objects = -1 / std::expm1(-bytes / static_cast<double>(interval));
  return {std::llround(bytes * objects), objects};
}

}  // namespace candor
