#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "src/record/notices.h"

namespace candor {

// Keeps a gauge's table within its size. An entry of w bytes below a floor f stays with the chance
// w / f and then weighs f, so totals stay unbiased.

// False if it is thrown out.
inline bool RaiseToFloor(Survivor& value, double floor, std::minstd_rand& dice) {
  if (value.bytes >= floor) return true;
  if (!std::bernoulli_distribution(value.bytes / floor)(dice)) return false;
  value.objects *= floor / value.bytes;
  value.bytes = floor;
  return true;
}

// One that about halves too many weights, and that sinks again once there are few.
inline double NextFloor(std::vector<double> weights, double floor, size_t share) {
  if (weights.size() < share / 3) return floor / 2;
  if (weights.size() <= share) return floor;
  const auto median = weights.begin() + std::ssize(weights) / 2;
  std::nth_element(weights.begin(), median, weights.end());
  return std::max(floor, 2 * *median);
}

}  // namespace candor
