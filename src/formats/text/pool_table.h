#pragma once

#include "src/formats/text/report.h"
#include "src/formats/text/table.h"

namespace candor {

// Splits the time of each pool, or with `By::kThread` of each thread, by what they did.
void WritePools(const Profile& profile, Event event, const ReportOptions& options,
                const Page& page);

}  // namespace candor
