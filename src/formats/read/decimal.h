#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace candor {

// A count in billionths. Unlike a double, it holds every 64-bit count and sums 0.1s exactly.
using Billionths = __int128;
inline constexpr int64_t kBillion = 1'000'000'000;
inline constexpr Billionths kMostBillionths = Billionths{INT64_MAX} * kBillion;

// Parses `12`, `0.25` or `1.5e+06`, without a sign. What is too large comes back as some value
// above kMostBillionths.
std::optional<Billionths> ParseDecimal(std::string_view text);

}  // namespace candor
