#pragma once

#include <map>

#include "src/formats/read/jfr_foreign_chunk.h"
#include "src/profile/ledger_sum.h"

namespace candor {

// async-profiler's native allocations that it has not seen freed, from chunk to chunk.
struct JfrNativeBlocks {
  // After the last chunk. Nothing if no `free` was recorded.
  void AddTo(BoundedBuilder& builder, LedgerSum& ledger) const;

  std::map<int64_t, std::pair<Sample, Reason>> by_address;
  int64_t interval = 0;
  bool has_frees = false;
};

// Reads pauses and safepoints, pinning, socket and file calls, exceptions and native allocations.
void ReadCauses(ForeignChunk& in, JfrNativeBlocks& blocks);

}  // namespace candor
