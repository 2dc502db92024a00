#pragma once

#include <atomic>
#include <cstdint>

#include "src/signal/pacing.h"

// The weights of the timer engine's samples. Async-signal-safe.
//
// The kernel looks at a timer on a thread's CPU clock only at its own ticks. On a crowded machine
// it also switches threads at those ticks, so a tick finds a thread at the same few places in its
// work, or never. Weighing ticks by the thread's clock would mend its total and no more: methods'
// shares would be up to 38 points off. So while the ticks mislead, the TickWatcher nudges threads
// that run Java code at random moments, and ticks keep only the time outside Java code.
namespace candor {

// Weighs events so that their sum follows a clock. Giving each the time since the last would be
// exact, but would favour the code that comes late after each pause; so an event weighs the usual
// gap and a part of what its forerunners left.
class ClockFollower {
 public:
  // `lead` is how much of a gap usually passes between the last event and the end: a half if
  // events come evenly, and a whole one if at random.
  void Start(int64_t clock_ns, int64_t usual_gap_ns, double lead);
  int64_t Weigh(int64_t clock_ns);

  // For time that was weighed elsewhere.
  void Skip(int64_t ns) {
    weighed_ns_ += ns;
    last_clock_ns_ += ns;
  }
  int64_t Behind(int64_t clock_ns) const { return clock_ns - weighed_ns_; }
  int64_t Gap() const { return gap_ns_; }

 private:
  double lead_ = 0;
  int64_t gap_ns_ = 0;
  int64_t weighed_ns_ = 0;  // on the clock
  int64_t last_clock_ns_ = 0;
  int64_t left_ns_ = 0;
  bool is_first_ = true;
};

// Tells whether threads use more or less time between their ticks than chance explains. It is
// shared by all threads, and an update that is lost in a race does no harm.
class TickCheck {
 public:
  // `excess_ns` is a stretch of some thread's CPU time, less the ticks in it.
  void Note(int64_t excess_ns, int64_t tick_ns, int64_t now_ns);
  void Raise(int64_t now_ns) { raised_until_ns_ = now_ns + kHoldNs; }
  bool TicksMislead(int64_t now_ns) const { return now_ns < raised_until_ns_; }

 private:
  static constexpr int64_t kHoldNs = 10'000'000'000;

  std::atomic<double> sum_{0};  // both fade
  std::atomic<double> squares_{0};
  std::atomic<int64_t> raised_until_ns_{0};
};

// One thread's. Its timer fires on every tick, since one that is asked to fire after an interval
// would fire late. Ticks and nudges are then thinned to the interval at random.
class TickPacer {
 public:
  struct Clocks {
    int64_t cpu_ns;
    int64_t ticked_ns;  // from the thread's ThreadTickClock
  };
  struct Step {
    int64_t weight_ns;  // zero: take no sample
    int64_t excess_ns;  // for the TickCheck
  };

  // The mean time between the watcher's looks.
  static int64_t LookPeriodNs(const PeriodRange& periods);

  void Start(RandomPeriods periods, int64_t tick_ns, Clocks now, bool expects_nudges);
  Step OnTick(Clocks now, bool runs_java, bool ends_system_call);
  int64_t OnNudge(int64_t cpu_ns);

  int64_t TickNs() const { return tick_ns_; }
  int64_t LastTickCpuNs() const { return last_tick_.cpu_ns; }

 private:
  int64_t Thin(int64_t credit_ns);

  RandomPeriods periods_;
  int64_t tick_ns_ = 0;
  int64_t period_ns_ = 0;
  int64_t until_sample_ns_ = 0;
  Clocks last_tick_{};
  ClockFollower ticks_;
  ClockFollower nudges_;  // of the time that ticks have not taken
  bool is_nudged_ = false;
};

}  // namespace candor
