#pragma once

#include <functional>
#include <string_view>

#include "src/profile/profile.h"

namespace candor {

// Tells it from pprof, which begins alike. Needs the whole file.
bool IsOtlp(std::string_view bytes);

// OpenTelemetry's ProfilesData. `read_payload` reads a pprof file, which is gzipped.
Profile ReadOtlp(std::string_view bytes,
                 const std::function<Profile(std::string_view)>& read_payload);

}  // namespace candor
