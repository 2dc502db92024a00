#pragma once

#include <string>
#include <vector>

#include "src/formats/html/page_stream.h"
#include "src/formats/view.h"
#include "src/profile/profile.h"

namespace candor {

// Adds `explanation` and `ownership` to the page's JSON; page/data.js has their types.
void WritePageFindings(const Profile& profile, const std::vector<std::string>& app_prefixes,
                       const View& view, PageStream& page);

}  // namespace candor
