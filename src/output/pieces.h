#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// How the agent hands profiles to the `candor` command, so that a JVM's sudden end loses little.
//
// A piece is a line such as `part 1234 567`, then one pprof file of each of those sizes: one for
// each event.
namespace candor {

struct Piece {
  enum class Kind : uint8_t {
    kPart,   // what has been recorded since the last part
    kWhole,  // all so far, which takes the place of the pieces before it
    kLast,   // the same, of a recording that has ended
  };

  Kind kind;
  std::vector<std::string> files;
};

std::string PieceText(const Piece& piece);

// Takes the first piece off `text`, unless it has not all arrived. Throws std::runtime_error if it
// is no piece.
std::optional<Piece> TakePiece(std::string_view& text);

}  // namespace candor
