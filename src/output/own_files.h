#pragma once

#include <string>

namespace candor {

// Whether the file at this path holds anything that does not begin as Candor's profiles and ledgers
// do.
bool HoldsOtherData(const std::string& path);

}  // namespace candor
