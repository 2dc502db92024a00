#pragma once

#include <string>
#include <string_view>

#include "src/analysis/methods/tally.h"
#include "src/profile/ledger.h"

// Numbers as the text formats spell them.
namespace candor {

std::string Fixed(double value, int decimals);
std::string Count(double count);                           // 12,345
std::string Counted(double count, std::string_view noun);  // 1 method, 2 methods
std::string Percent(double fraction);                      // 12.3%
std::string SignedPercent(double fraction);                // +12.3%
std::string Duration(double nanoseconds);                  // 1.23 s

// In time or bytes, by the event's unit.
std::string Amount(Event event, double amount);

// The same for a weight, but a plain number where collapsed stacks gave no unit.
std::string WeightText(const EventLedger& entry, double weight);

// The 95% margin of a share, in percentage points: ±0.9. Empty for what was not sampled.
std::string MarginText(const Tally& part, const Tally& whole);

std::string EventTitle(const EventLedger& entry);

}  // namespace candor
