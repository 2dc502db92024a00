#pragma once

#include <span>

#include "src/profile/profile.h"
#include "src/record/notices.h"

namespace candor {

// The Holdings of one gauge of a profile that was made of these survivors. `rows` are their places
// among its samples. Times are by NowNs.
Holdings LargestSites(const Profile& profile, Event gauge, std::span<const Survivor> survivors,
                      std::span<const uint32_t> rows, int64_t start_ns, int64_t end_ns);

}  // namespace candor
