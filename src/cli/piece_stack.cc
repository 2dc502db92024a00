#include "src/cli/piece_stack.h"

#include <algorithm>

#include "src/analysis/edit/edit.h"
#include "src/formats/read/read_profile.h"

namespace candor {

void AddTo(std::optional<Profile>& sum, Profile more) {
  if (sum) {
    Merge(*sum, more);
  } else {
    sum = std::move(more);
  }
}

void PieceStack::TakeFrom(std::string& bytes) {
  constexpr size_t kMostRecentParts = 10;
  std::string_view rest = bytes;
  while (std::optional<Piece> piece = TakePiece(rest)) {
    if (piece->kind == Piece::Kind::kPart) {
      recent_parts_.push_back(*piece);
      if (recent_parts_.size() > kMostRecentParts) recent_parts_.pop_front();
    } else {
      pieces_.clear();
    }
    pieces_.push_back(std::move(*piece));
  }
  bytes.erase(0, bytes.size() - rest.size());
}

Profile PieceStack::All() const {
  Profile profile = Sum(pieces_);
  if (!IsComplete()) {
    profile.ledger.warnings.emplace_back(
        "unfinished", name_ + " did not finish this recording, whose last second is missing",
        name_);
  }
  return profile;
}

Profile PieceStack::Recent(size_t parts) const {
  const auto count = static_cast<ptrdiff_t>(std::min(parts, recent_parts_.size()));
  return count == 0 ? Sum(pieces_) : Sum({recent_parts_.end() - count, recent_parts_.end()});
}

// From the newest, which alone says what is alive, to the oldest, which may be large.
Profile PieceStack::Sum(const std::vector<Piece>& pieces) const {
  std::optional<Profile> sum;
  for (size_t i = pieces.size(); i-- > 0;) {
    const Piece& piece = pieces[i];
    std::optional<Profile> events;
    for (const std::string& file : piece.files) {
      Profile profile = ParseProfile(file, name_);
      if (sum && InfoOf(profile.ledger.events.at(0).event).IsGauge()) {
        profile.ledger.events.clear();
        EraseSamples(profile, [](const Sample&) { return true; });
      }
      AddTo(events, std::move(profile));
    }
    if (!events) continue;
    if (sum) {
      Merge(*sum, *events, Relation::kNextPeriod);
    } else {
      sum = std::move(events);
    }
  }
  return std::move(sum).value();
}

}  // namespace candor
