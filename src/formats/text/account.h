#pragma once

#include "src/formats/text/table.h"
#include "src/profile/ledger.h"

namespace candor {

// One event's part of the ledger, in plain words.
void WriteAccount(const EventLedger& entry, const Page& page);

// The part that the events share: the cost of recording and the warnings.
void WriteCostAndWarnings(const Ledger& ledger, const Page& page);

}  // namespace candor
