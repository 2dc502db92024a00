#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "src/formats/jfr/layout.h"

// What bounds the time and memory that a file can take. docs/formats.md and jfr.md list them.
namespace candor {

struct ReadLimit {
  void Check(uint64_t amount) const {
    if (amount > most) throw std::runtime_error("over the limit of " + std::string(words));
  }

  uint64_t most;
  std::string_view words;
};

inline constexpr ReadLimit kInputLimit{uint64_t{4} << 30, "4 GiB, once decompressed"};
inline constexpr ReadLimit kPprofLimit{1 << 30, "1 GiB of pprof, once decompressed"};
// Deflate reaches 1,030 to 1 on a bomb, which this refuses long before the two above would.
inline constexpr ReadLimit kRatioLimit{500, "500 to 1 in compression, past 256 MiB"};
inline constexpr uint64_t kRatioLimitFrom = 256 << 20;
inline constexpr ReadLimit kLineLimit{16 << 20, "16 MiB in a line"};
// Room for as many traced methods as the agent takes.
inline constexpr ReadLimit kLedgerLimit{128 << 20, "128 MiB in a ledger"};
inline constexpr ReadLimit kDepthLimit{100'000, "100,000 frames in a stack"};
inline constexpr ReadLimit kTreeLimit{32'000'000, "32 million nodes in the call tree"};
inline constexpr ReadLimit kRowLimit{16'000'000, "16 million distinct stacks"};
inline constexpr ReadLimit kTableLimit{4'000'000, "4 million names, frames or threads"};
inline constexpr ReadLimit kJvmLimit{100'000, "100,000 JVMs"};
inline constexpr ReadLimit kLabelLimit{4'000'000, "4 million labels in distinct sets"};
inline constexpr ReadLimit kPprofTimelineLimit{32'000'000, "32 million moments and pauses"};
inline constexpr ReadLimit kNameLimit{512 << 20, "512 MiB of names"};
inline constexpr ReadLimit kMomentLimit{64'000'000, "64 million samples and pauses with times"};
inline constexpr ReadLimit kRemarkLimit{100'000, "100,000 warnings or reasons in a ledger"};
// In the year 2116. Two times or durations below it can be added unchecked.
inline constexpr int64_t kEndOfTimeNs = int64_t{1} << 62;
inline constexpr ReadLimit kJfrChunkLimit{jfr::kMostChunkBytes, "1 GiB in a chunk of JFR"};
inline constexpr ReadLimit kJfrMetadataLimit{16 << 20, "16 MiB of metadata in a chunk of JFR"};
inline constexpr ReadLimit kJfrConstantLimit{16'000'000, "16 million constants in a chunk of JFR"};
inline constexpr ReadLimit kJfrNestingLimit{32, "32 levels of nesting in JFR"};
// Values can share a large constant, which would otherwise be read again for each.
inline constexpr ReadLimit kJfrWorkLimit{100, "100 steps of decoding for each byte of JFR"};

}  // namespace candor
