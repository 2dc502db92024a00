#pragma once

#include <string_view>

#include "src/profile/profile.h"

namespace candor {

// Whether these can be the first bytes of a pprof message.
bool BeginsAsPprof(std::string_view head);

// Reads a decompressed pprof message, Candor's or another tool's.
Profile ReadPprof(std::string_view bytes);

}  // namespace candor
