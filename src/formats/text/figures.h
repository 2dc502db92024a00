#pragma once

#include <string>

#include "src/analysis/methods/tally.h"
#include "src/formats/numbers.h"
#include "src/profile/ledger.h"

// What the text formats say of samples.
namespace candor {

// In the event's unit, but a plain number where collapsed stacks gave none.
std::string WeightText(const EventLedger& entry, double weight);

// The 95% margin of a share, in percentage points: ±0.9. Empty for what was not sampled.
std::string MarginText(const Tally& part, const Tally& whole);

std::string EventTitle(const EventLedger& entry);

}  // namespace candor
