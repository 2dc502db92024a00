#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/formats/read/jfr_chunk.h"

namespace candor {

// The settings of a recording in one chunk's time. They hold from chunk to chunk, and change within
// one as other recordings start and stop.
class JfrSettings {
 public:
  static constexpr int64_t kAtEnd = INT64_MAX;

  // Moves on to this chunk.
  void Update(const JfrChunk& chunk);

  // Empty if it was not recorded. Before its first record a setting has that first value.
  std::string_view Text(std::string_view event_type, std::string_view name,
                        int64_t time_ns = kAtEnd) const;

  // Of `20 ms`, `10ms` or a bare number, which is nanoseconds or bytes. Nothing unless above zero.
  std::optional<int64_t> Amount(std::string_view event_type, std::string_view name,
                                int64_t time_ns = kAtEnd) const;

 private:
  using History = std::map<int64_t, std::string>;  // by the time from which each value holds

  std::map<std::pair<std::string, std::string>, History> values_;
  std::vector<History*> changed_;  // in this chunk
};

}  // namespace candor
