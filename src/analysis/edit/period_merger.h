#pragma once

#include <map>
#include <vector>

#include "src/profile/profile.h"

namespace candor {

// Merges profiles as Merge does, but for gauges, which are states: a profile that begins when
// another ends is the next period of the same recording, and its gauges replace the other's.
class PeriodMerger {
 public:
  // In any order.
  void Add(Profile profile);

  // One for each gauge of which several states add up, unless they are of different JVMs.
  std::vector<Warning> Warnings() const;

  Profile Finish() &&;

 private:
  Profile sum_;
  std::map<Event, std::vector<Profile>> states_;
};

}  // namespace candor
