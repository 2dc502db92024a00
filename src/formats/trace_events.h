#pragma once

#include "src/formats/sink.h"
#include "src/profile/profile.h"

namespace candor {

// Slow calls, waits and the collector's pauses in the Trace Event format, which Perfetto opens.
// Throws std::runtime_error if the profile has no timeline.
void WriteTraceEvents(const Profile& profile, const Sink& out);

}  // namespace candor
