#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace candor {

enum class Reach : uint8_t { kAnyPart, kWholeName };

// Whether a name matches any of the patterns; null if there are none. Packages may be typed with
// dots or slashes, and only `*` is special, as names hold brackets.
std::function<bool(std::string_view)> Matcher(const std::vector<std::string>& patterns,
                                              Reach reach);

}  // namespace candor
