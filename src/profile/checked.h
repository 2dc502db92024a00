#pragma once

#include <cstdint>
#include <stdexcept>

// Arithmetic on numbers from files. These throw std::runtime_error if the result does not fit.
namespace candor {

inline constexpr const char* kOverflow = "the values add up to more than 64 bits can hold";

inline int64_t CheckedSum(int64_t a, int64_t b) {
  if (__builtin_add_overflow(a, b, &a)) throw std::runtime_error(kOverflow);
  return a;
}

inline int64_t CheckedProduct(int64_t a, int64_t b) {
  if (__builtin_mul_overflow(a, b, &a)) throw std::runtime_error(kOverflow);
  return a;
}

}  // namespace candor
