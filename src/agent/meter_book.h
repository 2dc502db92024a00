#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "src/processor/query.h"

namespace candor {

// Readings of counters that only grow, or the difference of two.
struct Meters {
  Meters operator+(const Meters& other) const;
  Meters operator-(const Meters& other) const;

  int64_t wall_ns = 0;
  int64_t own_cpu_ns = 0;
  std::array<int64_t, 6> totals{};  // by MeterOf; few, since a window keeps a reading a second
};

// The event's place among those that have a meter.
size_t MeterOf(Event event);

// What the meters counted during each stretch of a recording. Thread-safe.
class MeterBook {
 public:
  void Start(const Meters& now, int64_t window_ns);
  void Stop(const Meters& now);

  // While recording, all runs so far added up; `now` is not read otherwise.
  Meters Elapsed(const Meters& now) const;

  // These take what Elapsed gives.
  void Open(TapId tap, const Meters& elapsed);
  void Close(TapId tap);
  Meters Read(TapId tap, const Meters& elapsed);
  void ConsumePeriod();

  // With a window, a reading is wanted early in each second. It needs only the clocks.
  bool WantsReading(int64_t now_ns) const;
  void Note(const Meters& now);

  // From that time on the monotonic clock, if there is a reading of then.
  std::optional<Meters> Since(int64_t time_ns, const Meters& elapsed) const;
  static double ErrorOfLast(int64_t duration_ns);  // the share that such a reading may miss

  // How long the recording has stood still between its runs, from that time on.
  int64_t StoppedSince(int64_t time_ns) const;

  size_t MemorySize() const;

 private:
  struct Reading {
    int64_t time_ns;
    Meters elapsed;
  };

  struct Gap {
    int64_t from_ns;
    int64_t until_ns;
  };

  mutable std::mutex mutex_;
  Meters earlier_runs_;
  std::optional<Meters> at_start_;
  std::map<TapId, Meters> opened_at_;
  Meters period_read_at_;
  int64_t window_ns_ = 0;
  std::deque<Reading> readings_;
  int64_t stopped_ns_ = 0;
  std::deque<Gap> gaps_;  // the latest
};

}  // namespace candor
