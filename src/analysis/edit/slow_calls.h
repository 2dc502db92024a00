#pragma once

#include <cstdint>

#include "src/profile/profile.h"

// Sets samples beside the slow calls that were under way on their threads. A sample is within a
// call if it was taken then: its stack says nothing of the rest of its interval.
namespace candor {

// Only the samples within calls of that length or longer. Throws std::runtime_error if the profile
// cannot tell which those are.
Profile WithinCalls(const Profile& profile, int64_t least_ns);

// Gives each sample within a slow call a label for the page. Its key is kCallKey and the method,
// and its value the number n for which the call took from 2^n to 2^(n+1) nanoseconds.
inline constexpr std::string_view kCallKey = "[call] ";
Profile LabelledByCalls(const Profile& profile);

}  // namespace candor
