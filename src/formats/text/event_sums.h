#pragma once

#include <cstdint>
#include <string>

#include "src/analysis/methods/tally.h"
#include "src/profile/profile.h"

namespace candor {

// All that a row can say of some samples of one event.
struct Sums {
  Sums& operator+=(const Sums& other);

  Tally tally{};
  int64_t samples = 0;
  double objects = 0;
};

Sums SumsOf(const Sample& sample, const EventLedger& entry);

// The whole of one event, which its rows are shares of.
struct EventSums {
  EventSums(const Profile& profile, const EventLedger& recorded);

  const EventInfo& Info() const { return InfoOf(entry.event); }

  // Whether a table has a column of MarginText. It has none if nothing was left to chance, or if
  // the file does not tell how much was.
  bool HasMargins() const { return whole.tally.sampling_variance > 0; }

  double ShareOf(const Tally& part) const;

  // To the byte if it is exact, and otherwise to three digits.
  std::string WeightFigure(const Tally& part) const;
  std::string_view WeightHeading() const;

  const EventLedger& entry;
  Sums whole{};
  bool is_exact;  // every object is a sample, so the bytes are known to the last
};

}  // namespace candor
