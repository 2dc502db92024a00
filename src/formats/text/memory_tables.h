#pragma once

#include "src/formats/text/report.h"
#include "src/formats/text/table.h"

namespace candor {

// A gauge's largest sites: what is proved of them, their trend, and what holds them. Nothing if the
// ledger has none, or if it is of more samples than the profile.
void WriteHoldings(const Profile& profile, const EventLedger& gauge, const ReportOptions& options,
                   const Page& page);

// What the process's resident memory was made of at the end, if that is known.
void WriteResident(const Ledger& ledger, const Page& page);

}  // namespace candor
