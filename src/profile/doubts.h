#pragma once

#include <cstdint>
#include <vector>

#include "src/profile/ledger.h"
#include "src/profile/timeline.h"

// The warnings that follow from a profile's own figures. Most are worded from their numbers, so
// that those of several parts can be joined.
namespace candor {

// What a reader should be told about these figures. `meter_error` is the share by which the meter
// itself may be off.
std::vector<Warning> Doubts(const EventLedger& entry, double meter_error = 0);

// For the weight that was folded into callers, or into 'other threads'.
Warning FoldedStacks(const EventLedger& entry, int64_t weight);
Warning FoldedThreads(const EventLedger& entry, int64_t weight);

// Since the recording began.
Warning MissedNotices(int64_t notices);

// For a timeline that had no room for the shorter spans of that kind.
Warning ThinnedSpans(SpanKind kind);

// Whether a ledger needs only one of its code and subject, whatever their numbers.
bool CanJoin(const Warning& warning);

// Makes `sum` speak for `more` too, which has the same code and subject.
void Join(Warning& sum, const Warning& more);

// Words a warning anew from the account of its event in all the parts together. False, with
// nothing changed, if that account gives no cause for it.
bool Restate(Warning& warning, const EventLedger& sum);

}  // namespace candor
