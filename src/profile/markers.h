#pragma once

#include <string_view>

namespace candor {

// Frames in brackets that say something of a sample, beside those of reason.h.

// At the root of a gauge's stack: no collection of the whole heap has looked at it.
inline constexpr std::string_view kUnexamined = "[unexamined]";

// These stand under a holder's lock. The first two go on with a name and the closing bracket: of
// the method and line where the other thread waited, and of that thread.
inline constexpr std::string_view kWaiterAt = "[waiter at ";
inline constexpr std::string_view kDeadlockWith = "[deadlock with ";
inline constexpr std::string_view kChangingHands = "[changing hands]";
inline constexpr std::string_view kNoSingleHolder = "[no single holder]";
inline constexpr std::string_view kUnknownHolder = "[unknown holder]";

// Of a virtual thread that could run.
inline constexpr std::string_view kNoCarrier = "[waiting for a carrier]";

// Time to safepoint that was over before anyone looked.
inline constexpr std::string_view kTooBrief = "[too brief to see]";

}  // namespace candor
