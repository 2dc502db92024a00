#pragma once

#include "src/formats/sink.h"
#include "src/profile/profile.h"

namespace candor {

// OpenTelemetry's ProfilesData, with a resource for each JVM and in it a profile for each event.
// What OTLP has no field for, such as the ledger, is in each event's original payload.
void WriteOtlp(const Profile& profile, const Sink& out);

}  // namespace candor
