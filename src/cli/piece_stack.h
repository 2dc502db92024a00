#pragma once

#include <deque>
#include <string>
#include <vector>

#include "src/output/pieces.h"
#include "src/profile/profile.h"

namespace candor {

// Merging into nothing would copy the profile.
void AddTo(std::optional<Profile>& sum, Profile more);

// Puts one JVM's profile together from the pieces that have arrived.
class PieceStack {
 public:
  // `name` is for messages.
  explicit PieceStack(std::string name) : name_(std::move(name)) {}

  // Takes the pieces that `bytes` begins with, and leaves one that is cut short.
  void TakeFrom(std::string& bytes);

  bool IsEmpty() const { return pieces_.empty(); }
  bool IsComplete() const { return !IsEmpty() && pieces_.back().kind == Piece::Kind::kLast; }

  // Neither may be asked while it is empty. Recent has that many of the last parts, at most ten.
  Profile All() const;
  Profile Recent(size_t parts) const;

 private:
  Profile Sum(const std::vector<Piece>& pieces) const;

  std::string name_;
  std::vector<Piece> pieces_;
  std::deque<Piece> recent_parts_;
};

}  // namespace candor
