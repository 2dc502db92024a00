#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "src/formats/jfr/parts.h"
#include "src/formats/sink.h"
#include "src/profile/profile.h"

namespace candor {
namespace jfr {
struct ChunkKeys;
}  // namespace jfr

// Writes one JFR file, chunk after chunk; docs/jfr.md says which event holds what. It is cheap
// to copy: to undo a chunk, cut the file and go back to a copy.
class JfrWriter {
 public:
  // Writes a self-contained chunk with every event of the profile. Throws std::runtime_error,
  // before any output, if the profile came from collapsed stacks or is too large for a chunk.
  void WriteChunk(const Profile& profile, const Sink& out);

 private:
  std::map<Event, jfr::Rounder> rounders_;
  std::shared_ptr<const jfr::ChunkKeys> last_keys_;
  uint32_t pauses_ = 0;
};

}  // namespace candor
