#pragma once

#include <cstdint>
#include <vector>

#include "src/profile/profile.h"

namespace candor::jfr {

// What of a sample is written at one time.
struct Part {
  int64_t time_ns;
  uint32_t sample;
  int64_t count;
  int64_t weight;
};

// The moments, and then at the timeline's end what has none: a gauge, or all if no time is known.
std::vector<Part> PartsOf(const Profile& profile);

// What one periodic sample stands for: the interval, or 1 ms for a file that had none.
int64_t PeriodOf(const EventLedger& entry);

// Tools count periodic samples and do not weigh them. This turns one event's weights into whole
// intervals, and carries each remainder on, from chunk to chunk too, so that the total is the
// collapsed output's.
class Rounder {
 public:
  // Sets the `count` of each part of the event.
  void CountIntervals(const Profile& profile, Event event, std::vector<Part>& parts);

 private:
  uint64_t interval_ = 0;
  uint64_t carried_ = 0;
};

}  // namespace candor::jfr
