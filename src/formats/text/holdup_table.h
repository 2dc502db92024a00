#pragma once

#include "src/formats/text/report.h"
#include "src/formats/text/table.h"

namespace candor {

// Who waited where while which code held the lock, and the threads of each deadlock.
void WriteHoldups(const Profile& profile, const EventLedger& holders, const ReportOptions& options,
                  const Page& page);

}  // namespace candor
