#pragma once

#include "src/profile/reason.h"
#include "src/record/sample.h"

namespace candor {

constexpr Reason ReasonFor(Outcome outcome) { return static_cast<Reason>(outcome); }

static_assert(ReasonFor(Outcome::kUnknownJava) == Reason::kUnknownJava &&
              ReasonFor(Outcome::kLostSignal) == Reason::kLostSignal);

}  // namespace candor
