#pragma once

#include <vector>

#include "src/profile/profile.h"

namespace candor {

// Merges profiles as Merge does, but for `live`, which is a state: a profile that begins when
// another ends is the next period of the same recording, and its live objects replace the other's.
class PeriodMerger {
 public:
  // In any order.
  void Add(Profile profile);

  // Whether several states add up, which is right only if they are of different JVMs.
  bool AddsUpLive() const { return LastStates().size() > 1; }

  Profile Finish() &&;

 private:
  std::vector<const Profile*> LastStates() const;

  Profile sum_;
  std::vector<Profile> states_;
};

}  // namespace candor
