#include "src/profile/ledger.h"

#include <algorithm>

namespace candor {

int64_t EventLedger::Incomplete() const {
  int64_t sum = 0;
  for (const auto& [reason, samples] : incomplete) sum += samples;
  return sum;
}

const EventLedger* Ledger::Find(Event event) const {
  const auto found = std::find_if(events.begin(), events.end(),
                                  [&](const EventLedger& entry) { return entry.event == event; });
  return found == events.end() ? nullptr : &*found;
}

}  // namespace candor
