#pragma once

#include <string>
#include <vector>

#include "src/analysis/explain/finding.h"
#include "src/profile/profile.h"

namespace candor {

// `app_prefixes`, if any, say which code is the user's.
Explanation Explain(const Profile& profile, const std::vector<std::string>& app_prefixes = {});

}  // namespace candor
