#pragma once

#include "src/formats/text/table.h"
#include "src/profile/profile.h"

namespace candor {

// The JVM's pauses by cause, if the profile knows any cause.
void WritePauses(const Profile& profile, const Page& page);

}  // namespace candor
