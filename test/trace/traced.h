#pragma once

#include "src/formats/read/read_profile.h"
#include "test/support/java.h"

namespace candor {

inline Calls CallsIn(const std::string& file) {
  const Profile profile = ReadProfile(file);
  const EventLedger* const entry = profile.ledger.Find(Event::kTrace);
  if (entry == nullptr || !entry->calls) throw std::runtime_error(file + " has no calls");
  return *entry->calls;  // NOLINT(bugprone-unchecked-optional-access)
}

// How many calls, and how many of them threw. The name may end anywhere.
inline std::pair<int, int> Counted(const Calls& calls, const std::string& name) {
  const auto found = calls.by_method.lower_bound(name);
  if (found == calls.by_method.end() || !found->first.starts_with(name)) return {0, 0};
  return {found->second.count, found->second.thrown};
}

}  // namespace candor
