#pragma once

#include <string_view>

#include "src/formats/read/input.h"
#include "src/profile/profile.h"

namespace candor {

// Whether these can be the first bytes of honest-profiler's log.
bool BeginsAsHpl(std::string_view head);

// Reads that log, a record at a time. It does not give its interval, so the profile is bare: CPU
// samples, counted.
Profile ReadHpl(Input& input);

}  // namespace candor
