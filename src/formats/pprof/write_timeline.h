#pragma once

#include "src/formats/pprof/gzip_writer.h"
#include "src/profile/profile.h"

namespace candor::pprof {

// Writes the fields that hold the start and end, the spans and one event's moments; nothing if the
// profile has no timeline. The file must have that event's samples in the profile's order.
void WriteTimeline(const Profile& profile, Event event, GzipWriter& out);

}  // namespace candor::pprof
