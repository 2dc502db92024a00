#include "src/signal/pacing.h"

#include <algorithm>
#include <utility>

namespace candor {

PeriodRange PeriodRange::Between(int64_t min_ns, int64_t max_ns) {
  const int64_t spread = min_ns == max_ns ? min_ns / 4 : 0;
  return {min_ns - spread, max_ns + spread};
}

int64_t RandomPeriods::Below(int64_t limit) {
  // SplitMix64, which is good from any seed.
  uint64_t bits = state_ += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<int64_t>((bits ^ (bits >> 31)) % static_cast<uint64_t>(limit));
}

int64_t PerfPacer::Start(RandomPeriods periods, int64_t cpu_ns, bool whole_first_period) {
  periods_ = periods;
  period_ns_ = periods_.Next();
  samples_ = 0;
  correction_ns_ = 0;
  is_new_ = true;
  const int64_t first =
      whole_first_period ? period_ns_ : std::max(kShortestPeriodNs, periods_.Below(period_ns_));
  weighed_until_ns_ = cpu_ns + first - period_ns_;
  return first;
}

bool PerfPacer::WantsClock(int64_t now_ns) {
  const bool is_late = now_ns - std::exchange(last_signal_ns_, now_ns) > kStallPeriods * period_ns_;
  return is_late || is_new_ || samples_ >= kSamplesPerPeriod;
}

PerfPacer::Step PerfPacer::OnSignal(int64_t cpu_ns, bool ends_system_call) {
  const int64_t unweighed = cpu_ns - weighed_until_ns_;
  // A short first period can fire twice before it is replaced.
  if (is_new_ && samples_ > 0 && unweighed < period_ns_ / 4) return {0, 0};
  is_new_ = samples_ == 0;
  Step step = OnSignal();
  const int64_t excess = unweighed - step.weight_ns;
  if (excess >
      (ends_system_call ? period_ns_ / 2 : (kStallPeriods - 1) * periods_.Range().max_ns)) {
    step.weight_ns += excess;
    weighed_until_ns_ = cpu_ns;
    correction_ns_ = 0;
  }
  if (samples_ > kSamplesPerPeriod) {
    samples_ = 1;
    period_ns_ = periods_.Next();
    correction_ns_ = std::max((cpu_ns - weighed_until_ns_) / kSamplesPerPeriod, -period_ns_ / 2);
  }
  if (samples_ == 1) step.new_period_ns = period_ns_;
  return step;
}

PerfPacer::Step PerfPacer::OnSignal() {
  ++samples_;
  weighed_until_ns_ += period_ns_ + correction_ns_;
  return {period_ns_ + correction_ns_, 0};
}

}  // namespace candor
