#pragma once

#include "src/formats/text/report.h"
#include "src/formats/text/table.h"

namespace candor {

// Writes who calls `options.callers_of`, and who calls those. Throws before writing if the name
// fits no function of the event's stacks, or several.
void WriteCallers(const Profile& profile, const EventLedger& entry, const ReportOptions& options,
                  const Page& page);

}  // namespace candor
