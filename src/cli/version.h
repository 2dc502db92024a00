#pragma once

namespace candor {

// The same as in the file VERSION, which a test checks.
inline constexpr const char* kVersion = "0.1.0";

}  // namespace candor
