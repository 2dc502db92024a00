#pragma once

#include <functional>
#include <string_view>

namespace candor {

// Takes a format's output piece by piece, and throws if it cannot.
using Sink = std::function<void(std::string_view)>;

}  // namespace candor
