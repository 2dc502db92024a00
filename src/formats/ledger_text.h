#pragma once

#include <string>
#include <vector>

#include "src/profile/ledger.h"

namespace candor {

// One event's account, in a line.
std::string EventSummary(const EventLedger& entry);

// What the recording cost, in a phrase.
std::string CostSummary(const Ledger& ledger);

// What a reader should be told about these figures, in plain words. `meter_error` is the share by
// which the meter itself may be off.
std::vector<std::string> Doubts(const EventLedger& entry, double meter_error = 0);

}  // namespace candor
