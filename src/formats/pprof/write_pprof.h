#pragma once

#include "src/formats/sink.h"
#include "src/profile/profile.h"

namespace candor {

// Writes one event and its part of the timeline and the ledger as gzipped pprof, from which
// ReadProfile restores them exactly. The output is streamed; memory grows with the number of frames
// and names, and by four bytes a sample.
void WritePprof(const Profile& profile, Event event, const Sink& out);

// Writes `shown` and its partner, such as `alloc` and `live`, as Go's heap profile, with its four
// values. `shown` is the one that pprof opens on. Candor reads it as another tool's.
void WriteHeapPprof(const Profile& profile, Event shown, const Sink& out);

}  // namespace candor
