#pragma once

#include <cstdint>

// When a thread is sampled, and how much CPU time each sample stands for. Async-signal-safe; each
// object belongs to one thread.
namespace candor {

struct PeriodRange {
  int64_t min_ns;
  int64_t max_ns;

  // A range with no width becomes a quarter either side: a fixed period would see only one phase of
  // a program that keeps step with it.
  static PeriodRange Between(int64_t min_ns, int64_t max_ns);
  int64_t Mean() const { return (min_ns + max_ns) / 2; }
};

class RandomPeriods {
 public:
  RandomPeriods() = default;
  RandomPeriods(PeriodRange range, uint64_t seed) : range_(range), state_(seed) {}

  int64_t Next() { return range_.min_ns + Below(range_.max_ns - range_.min_ns + 1); }
  int64_t Below(int64_t limit);
  const PeriodRange& Range() const { return range_; }

 private:
  PeriodRange range_{};
  uint64_t state_ = 0;
};

// For a perf event, which signals when it is told to.
//
// A sample weighs one period. The first comes after a random part of one yet weighs all of it: a
// thread that lives 2 ms of a 10 ms period has one chance in five of a sample worth 10 ms.
//
// Reading the thread's CPU clock costs as much as a walk and invites the scheduler to switch
// threads, so it is read only now and then. What it shows beyond the weights given goes to the
// sample that ends a system call or a long page fault, during which signals merge; any other
// difference, such as time that the hypervisor stole, is spread over the next samples.
class PerfPacer {
 public:
  // Shorter than this, a thread would do little but take the interrupts.
  static constexpr int64_t kShortestPeriodNs = 50'000;

  struct Step {
    int64_t weight_ns;      // zero: take no sample
    int64_t new_period_ns;  // zero: keep the period
  };

  // Returns the first period. The event repeats it until the first signal is handled, so a thread
  // that blocks the signal must not be given a short one.
  int64_t Start(RandomPeriods periods, int64_t cpu_ns, bool whole_first_period);

  // Ask at each signal, with the time of day. Give the clock if it is wanted, and after a system
  // call.
  bool WantsClock(int64_t now_ns);
  Step OnSignal(int64_t cpu_ns, bool ends_system_call);
  Step OnSignal();

 private:
  // Setting a period costs microseconds in a virtual machine, so each serves for several samples.
  // With more, a program in step with one period would show in the shares.
  static constexpr int kSamplesPerPeriod = 8;
  // More than the two clocks drift apart between readings.
  static constexpr int kStallPeriods = 4;

  RandomPeriods periods_;
  int64_t period_ns_ = 0;
  int64_t correction_ns_ = 0;     // for each sample
  int64_t weighed_until_ns_ = 0;  // on the thread's clock
  int64_t last_signal_ns_ = 0;
  int samples_ = 0;  // of this period
  bool is_new_ = true;
};

}  // namespace candor
