#pragma once

#include <string>
#include <vector>

#include "src/profile/warning.h"

namespace candor {

// Rewrites a command line, less the program's name, that is in the style of async-profiler's
// `asprof`. Any that means something to Candor as it is stays the same. Throws
// std::invalid_argument, saying what to type, where Candor has nothing of the kind.
std::vector<std::string> FromAsprof(std::vector<std::string> words, std::vector<Warning>& remarks);

}  // namespace candor
