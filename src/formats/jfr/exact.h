#pragma once

#include "src/formats/jfr/bytes.h"
#include "src/profile/profile.h"

namespace candor::jfr {

// The profile as layout.h lists it under kExactType, with this ledger, and without the stacks,
// names and labels that no sample has. `is_first` is for the chunk that begins a file.
Bytes ExactProfile(const Profile& profile, const Ledger& ledger, bool is_first);

}  // namespace candor::jfr
