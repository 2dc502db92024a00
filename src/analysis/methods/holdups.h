#pragma once

#include <set>
#include <string>
#include <vector>

#include "src/analysis/methods/tally.h"
#include "src/analysis/methods/user_code.h"

namespace candor {

// Time that threads waited in one place while a lock's holder was in another.
struct Holdup {
  std::string waiter;  // a method and its line; empty if it was not seen
  UserSite holder;     // or, as its method, a marker that says why there is none
  std::string lock_class;
  std::string deadlocked;  // the thread that waits, if it and the holder are in a deadlock
  Tally tally{};
  uint32_t sample = 0;  // the heaviest
};

// Of an event whose samples are of holders. The longest first.
std::vector<Holdup> HoldupsOf(const Profile& profile, const EventLedger& entry, const OwnCode& own);

}  // namespace candor
