#pragma once

#include <string_view>
#include <vector>

#include "src/formats/read/bounded_builder.h"

namespace candor {

struct ExactChunk {
  Ledger ledger;
  // With the builder's ids, but not added: a later chunk may replace them.
  std::vector<Sample> live;
  int64_t start_ns;  // both zero if unknown
  int64_t end_ns;
  bool is_first;  // of the file that it was written to
};

// Adds the profile that Candor saved in a chunk, as jfr/layout.h lists it. `jvms` has the builder's
// id for each number that a thread can have.
ExactChunk ReadExactProfile(std::string_view bytes, const std::vector<uint32_t>& jvms,
                            BoundedBuilder& builder);

}  // namespace candor
