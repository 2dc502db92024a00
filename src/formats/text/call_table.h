#pragma once

#include "src/formats/text/report.h"
#include "src/formats/text/table.h"

namespace candor {

// Every traced call, by method.
void WriteCalls(const EventLedger& entry, const ReportOptions& options, const Page& page);

// The same figures for two recordings, with the methods whose total changed most first.
void WriteCallsDiff(const Calls& before, const Calls& after, const Page& page);

}  // namespace candor
