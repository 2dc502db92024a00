#pragma once

#include <atomic>
#include <cstdint>

namespace candor {

// Chooses the waits to record. One that reaches the threshold weighs its length. Shorter ones are
// laid end to end, and the one that crosses each multiple of the threshold weighs the threshold, so
// the total is exact but for one threshold.
//
// A stack is taken while its thread holds the lock, which lengthens the others' waits. So the
// threshold rises while more than about so many waits a second would be recorded, unless it is
// zero.
//
// Lock-free; for any thread.
class WaitThinner {
 public:
  static constexpr int kUsualRate = 1000;

  void Start(int64_t threshold_ns, int most_per_second = kUsualRate) {
    most_in_round_ = most_per_second / 10;
    least_threshold_ns_ = threshold_ns_ = threshold_ns;
    peak_threshold_ns_ = 0;
  }

  // The highest that the threshold has risen to since then; zero if it has not.
  int64_t PeakThresholdNs() const { return peak_threshold_ns_; }

  // Zero for a wait that is not to be recorded.
  int64_t Weigh(int64_t waited_ns, int64_t now_ns);

 private:
  void Adapt(bool is_recorded, int64_t now_ns);

  std::atomic<int64_t> least_threshold_ns_{0};
  std::atomic<int64_t> threshold_ns_{0};
  std::atomic<int64_t> peak_threshold_ns_{0};
  std::atomic<int64_t> unrecorded_ns_{0};
  std::atomic<int64_t> round_start_ns_{0};
  std::atomic<int> most_in_round_{0};  // of a tenth of a second
  std::atomic<int> recorded_in_round_{0};
};

}  // namespace candor
