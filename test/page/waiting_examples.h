#pragma once

#include <cstdint>

#include "src/profile/profile.h"

namespace candor {

// Ten seconds of `wall` and `lock`. Three threads wait and one is blocked throughout, under ticks
// of uneven length. One wait for a lock lasts from 0.5 s to 5 s.
Profile Waits();

// The same wall time, added up in steps of a second, of which the first whole one begins at 0.3 s.
Profile WaitsInSteps();

}  // namespace candor
