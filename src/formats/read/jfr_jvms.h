#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "src/formats/read/bounded_builder.h"
#include "src/formats/read/jfr_chunk.h"

namespace candor {

// Adds the JVMs of one of Candor's chunks. Returns the builder's id for each number that a thread
// can have.
std::vector<uint32_t> ReadOwnJvms(const JfrChunk& chunk, BoundedBuilder& builder);

// Adds the JVM that a chunk of the JDK or async-profiler describes, if any, and returns its id.
std::optional<uint32_t> ReadForeignJvm(const JfrChunk& chunk, BoundedBuilder& builder);

}  // namespace candor
