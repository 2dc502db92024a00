#pragma once

#include <functional>
#include <optional>

#include "src/options/options.h"

namespace candor {

// Requires that `parse` gives options within their documented ranges, or throws
// std::invalid_argument of one line. Gives nothing in the second case.
std::optional<Options> CheckedOptions(const std::function<Options()>& parse);

}  // namespace candor
