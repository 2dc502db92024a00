#pragma once

#include "src/formats/read/bounded_builder.h"
#include "src/formats/read/jfr_causes.h"
#include "src/formats/read/jfr_chunk.h"
#include "src/formats/read/jfr_settings.h"

namespace candor {

// Adds the samples and pauses of a chunk that the JDK or async-profiler wrote, and returns a ledger
// of them, with a warning for each thing that such a recording does not tell.
Ledger ReadForeignChunk(const JfrChunk& chunk, const JfrSettings& settings, uint32_t jvm,
                        BoundedBuilder& builder, JfrNativeBlocks& blocks);

}  // namespace candor
