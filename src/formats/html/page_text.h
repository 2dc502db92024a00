#pragma once

#include <string_view>

namespace candor {

// The files of page/ as one document, cut where the profile goes. embed.sh defines both.
extern const std::string_view kPageBeforeProfile;
extern const std::string_view kPageAfterProfile;

}  // namespace candor
