#pragma once

#include "src/formats/text/event_sums.h"
#include "src/formats/text/report.h"
#include "src/formats/text/table.h"

namespace candor {

// The percentiles of each subject, the costliest first. Nothing unless the ledger has durations of
// exactly the samples in the profile.
void WriteDurations(const Profile& profile, const EventSums& event, const ReportOptions& options,
                    const Page& page);

}  // namespace candor
