#pragma once

#include <string>

#include "src/profile/ledger.h"

namespace candor {

// One event's account, in a line.
std::string EventSummary(const EventLedger& entry);

// What the recording cost, in a phrase.
std::string CostSummary(const Ledger& ledger);

}  // namespace candor
