#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/profile/event.h"

namespace candor {

// Accounts for one event's samples: each is whole, incomplete for a reason, or dropped.
struct EventLedger {
  int64_t Incomplete() const;
  int64_t Taken() const { return whole + Incomplete() + dropped; }

  Event event = Event::kCpu;
  std::string engine{};
  int64_t interval = 0;  // this and the totals are in the event's unit
  int64_t whole = 0;
  std::map<std::string, int64_t> incomplete{};
  int64_t dropped = 0;
  int64_t sampled_total = 0;
  std::optional<int64_t> metered_total{};

  // Read from collapsed stacks, which have no unit and no account: a weight over `interval` is the
  // file's own number, and only `sampled_total` says anything more.
  bool is_bare = false;
};

// How good a profile is, and what it cost.
struct Ledger {
  // Null if the event was not recorded.
  const EventLedger* Find(Event event) const;

  std::vector<EventLedger> events;
  int64_t duration_ns = 0;
  int64_t own_cpu_ns = 0;
  int64_t own_memory_bytes = 0;
  std::vector<std::string> warnings;
};

}  // namespace candor
