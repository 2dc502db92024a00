#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "src/profile/histogram.h"

namespace candor {

// Every call of one method that has ended. Times are by the wall clock.
struct MethodCalls {
  // Throws std::runtime_error past 64 bits.
  void Add(const MethodCalls& more);
  bool operator==(const MethodCalls&) const = default;

  int64_t count = 0;
  int64_t thrown = 0;    // of those, how many ended by an exception
  int64_t total_ns = 0;  // a recursive call within another counts once
  int64_t self_ns = 0;   // outside calls of traced methods
  Histogram lengths{};   // empty for cpu=times
};

// What tracing has counted. It cannot be cut by time, thread or stack.
struct Calls {
  static constexpr size_t kMostUntraced = 1000;

  void Add(const Calls& more);
  bool operator==(const Calls&) const = default;

  // Methods are named as in `com/shop/Cart.add(I)V`.
  std::map<std::string, MethodCalls> by_method;
  std::map<std::string, std::string> untraced;  // why, in words that follow "it"
  int64_t traced_methods = 0;
  int64_t taken_out_ns = 0;  // for each call, as the tracer's own cost; only with cpu=times
};

}  // namespace candor
