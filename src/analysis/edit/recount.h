#pragma once

#include "src/profile/profile.h"

namespace candor {

// Gives `part`, which was cut out of a profile with the ledger `original`, the accounts of its own
// samples. They have no meters.
void Recount(const Ledger& original, Profile& part, bool keeps_gauges);

}  // namespace candor
