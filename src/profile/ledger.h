#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/profile/calls.h"
#include "src/profile/durations.h"
#include "src/profile/event.h"
#include "src/profile/holdings.h"
#include "src/profile/reason.h"
#include "src/profile/vitals.h"
#include "src/profile/warning.h"

namespace candor {

// Accounts for one event's samples: each is whole, incomplete for a reason, or dropped.
struct EventLedger {
  int64_t Incomplete() const;
  int64_t Taken() const { return whole + Incomplete() + dropped; }
  int64_t LongestInterval() const { return peak_interval > interval ? peak_interval : interval; }

  // Counts samples as whole, dropped or incomplete.
  void Count(Reason reason, int64_t samples);

  // Takes on what `other` leaves unknown, and its longest interval, for a sum of the two. Call it
  // before `interval` changes. Throws std::runtime_error if their numbers measure different things.
  void Resemble(const EventLedger& other);

  Event event = kDefaultEvent;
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

  // Bare, and nothing says what the numbers measure: `event` is only where they are filed. Show
  // neither its name nor its unit, but `own_type` if there is one.
  bool is_event_unknown = false;

  // What a pprof file calls numbers that are of no event of Candor's: `goroutine` and `count`.
  std::string own_type{};
  std::string own_unit{};

  // False if the file gives amounts without saying how many samples they rest on. Then no count is
  // to be shown, here or of a Sample, and no margin.
  bool has_counts = true;

  // The longest that the interval, or a lock's threshold, has been; zero if it never rose. Read it
  // through LongestInterval.
  int64_t peak_interval = 0;

  // Of an event that `has_histogram`; empty where they are not known.
  Durations durations{};

  // Of an event that `has_calls`, unless the profile is a part that was cut or filtered out.
  std::optional<Calls> calls{};
  // Of a gauge of one JVM.
  std::optional<Holdings> holdings{};
};

// The account of the same event, recorded in the same way, with nothing in it.
EventLedger WithoutSamples(EventLedger entry);

// How good a profile is, and what it cost.
struct Ledger {
  // Null if the event was not recorded.
  const EventLedger* Find(Event event) const;

  std::vector<EventLedger> events;
  int64_t duration_ns = 0;
  int64_t own_cpu_ns = 0;
  int64_t own_memory_bytes = 0;
  std::vector<Warning> warnings;
  Vitals vitals{};
};

}  // namespace candor
