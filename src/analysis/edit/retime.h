#pragma once

#include "src/profile/profile.h"

namespace candor {

// Gives `part`, which was cut or filtered out of a profile with the ledger `whole`, the durations
// of its own samples. Unless it has all of them, that takes a timeline with each sample by itself;
// without one it has no durations.
void Retime(const Ledger& whole, Profile& part);

}  // namespace candor
