#pragma once

#include <string>
#include <string_view>

namespace candor {

// The controller's request for one of the commands that JMH's `-prof async` sends to
// async-profiler; empty for `version`. Throws std::invalid_argument for a bad option.
std::string RequestForJmh(std::string_view command);

}  // namespace candor
