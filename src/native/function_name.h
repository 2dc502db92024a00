#pragma once

#include <string>
#include <string_view>

namespace candor {

// The name that a symbol's function has in its source: demangled, and without return type,
// parameters, version, or the suffix of a compiler's clone such as `.isra.0`.
std::string FunctionName(std::string_view symbol);

}  // namespace candor
