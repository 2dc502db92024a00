#include "src/profile/ledger.h"

#include <algorithm>
#include <stdexcept>

namespace candor {

int64_t EventLedger::Incomplete() const {
  int64_t sum = 0;
  for (const auto& [reason, samples] : incomplete) sum += samples;
  return sum;
}

void EventLedger::Count(Reason reason, int64_t samples) {
  (reason == Reason::kNone      ? whole
   : reason == Reason::kDropped ? dropped
                                : incomplete[std::string(NameOf(reason))]) += samples;
}

void EventLedger::Resemble(const EventLedger& other) {
  if (!own_type.empty() && !other.own_type.empty() &&
      (own_type != other.own_type || own_unit != other.own_unit)) {
    throw std::runtime_error("the profiles measure different things, so they cannot be added up");
  }
  if (own_type != other.own_type) own_type = own_unit = "";
  is_event_unknown = is_event_unknown || other.is_event_unknown;
  has_counts = has_counts && other.has_counts;
  const int64_t longest = std::max(LongestInterval(), other.LongestInterval());
  if (!is_bare && longest > std::min(interval, other.interval)) peak_interval = longest;
}

EventLedger WithoutSamples(EventLedger entry) {
  entry.whole = entry.dropped = entry.sampled_total = 0;
  entry.incomplete.clear();
  entry.durations = {};
  entry.holdings.reset();
  if (entry.calls) entry.calls = Calls();
  if (entry.metered_total) entry.metered_total = 0;
  return entry;
}

const EventLedger* Ledger::Find(Event event) const {
  const auto found = std::find_if(events.begin(), events.end(),
                                  [&](const EventLedger& entry) { return entry.event == event; });
  return found == events.end() ? nullptr : &*found;
}

}  // namespace candor
