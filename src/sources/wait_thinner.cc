#include "src/sources/wait_thinner.h"

#include <algorithm>

namespace candor {

int64_t WaitThinner::Weigh(int64_t waited_ns, int64_t now_ns) {
  const int64_t threshold_ns = threshold_ns_;
  if (threshold_ns == 0) return waited_ns;
  int64_t weight_ns = waited_ns;
  if (waited_ns < threshold_ns) {
    int64_t before_ns = unrecorded_ns_;
    do {
      weight_ns = before_ns + waited_ns >= threshold_ns ? threshold_ns : 0;
    } while (!unrecorded_ns_.compare_exchange_weak(before_ns, before_ns + waited_ns - weight_ns));
  }
  Adapt(weight_ns > 0, now_ns);
  return weight_ns;
}

// Threads that race here can end a round twice, which costs no more than a step of the threshold.
void WaitThinner::Adapt(bool is_recorded, int64_t now_ns) {
  constexpr int64_t kRoundNs = 100'000'000;
  constexpr int64_t kHighestThresholdNs = 1'000'000'000;
  const int recorded = is_recorded ? ++recorded_in_round_ : recorded_in_round_.load();
  const int64_t rounds = (now_ns - round_start_ns_) / kRoundNs;
  if (rounds <= 0 && recorded <= most_in_round_) return;
  round_start_ns_ = now_ns;
  recorded_in_round_ = 0;
  int64_t threshold_ns = threshold_ns_;
  if (rounds <= 0) {
    threshold_ns = std::min(2 * threshold_ns, kHighestThresholdNs);
    if (threshold_ns > peak_threshold_ns_) peak_threshold_ns_ = threshold_ns;
  } else if (recorded < most_in_round_ / 3) {
    threshold_ns >>= std::min<int64_t>(rounds, 62);
  }
  threshold_ns_ = std::max(threshold_ns, least_threshold_ns_.load());
}

}  // namespace candor
