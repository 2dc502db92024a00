#pragma once

#include <cstdint>
#include <vector>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/read/pprof_tables.h"

namespace candor {

// Adds the JVMs of one of Candor's files. Returns the builder's id for each number that a sample
// can have.
std::vector<uint32_t> ReadPprofJvms(const PprofTables& tables, ProfileBuilder& builder);

}  // namespace candor
