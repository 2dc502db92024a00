#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace candor {

// Which methods to trace, and from what length a call of theirs is slow.
struct TracePattern {
  // `com.shop.Cart.add*`, `com/shop/Cart.add(I)V:20ms`. Throws std::invalid_argument.
  static TracePattern Parse(std::string_view typed, int64_t usual_threshold_ns);

  // hprof's `cpu=times`: every method outside the JDK.
  static TracePattern Times(int64_t threshold_ns) { return {"*", "", threshold_ns, true}; }

  // A class is spelled with dots. The first can say yes wrongly.
  bool MayMatchIn(std::string_view class_name) const;
  bool Matches(std::string_view class_name, std::string_view method,
               std::string_view descriptor) const;

  std::string Text() const { return is_times ? "cpu=times" : name + signature; }
  bool operator==(const TracePattern&) const = default;

  std::string name;       // with dots
  std::string signature;  // empty for any
  int64_t threshold_ns;
  bool is_times = false;
};

}  // namespace candor
