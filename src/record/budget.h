#pragma once

#include <algorithm>
#include <cstdint>

namespace candor {

// Keeps sampling to a share of a thread's time, by lengthening the interval while stacks are deep.
//
// A sample's cost adds to a debt, which the thread's time pays off at that share. Each kStepNs of
// debt doubles the interval, so the debt settles where the two balance: samples that would take
// 160% of the time against a share of 5% settle at 32 times the interval. The stretch depends only
// on earlier samples, so weighing each by it is unbiased.
//
// Async-signal-safe; each object belongs to one thread.
class Budget {
 public:
  // What an ordinary sample costs, which never counts.
  static constexpr int64_t kFreeNs = 20'000;

  static constexpr double kUsualShare = 0.05;

  // Whoever asks for more samples than usual gets that much more, up to a half.
  static constexpr double ShareFor(int64_t interval, int64_t usual_interval) {
    const double rate = static_cast<double>(usual_interval) / static_cast<double>(interval);
    return std::clamp(kUsualShare * rate, kUsualShare, 0.5);
  }

  // What counts of a sample that took this long. One that took longer than its frames can explain
  // was preempted, or held at a safepoint.
  static constexpr int64_t CostOf(int64_t took_ns, int64_t frames) {
    constexpr int64_t kSlowestFrameNs = 1500;
    return std::clamp<int64_t>(took_ns - kFreeNs, 0, frames * kSlowestFrameNs);
  }

  void Spend(int64_t cost_ns) { debt_ns_ = std::min(debt_ns_ + cost_ns, kMostDebtNs); }
  void Earn(int64_t elapsed_ns, double share) {
    debt_ns_ -= std::min(debt_ns_, static_cast<int64_t>(static_cast<double>(elapsed_ns) * share));
  }

  // How many intervals the next sample stands for.
  int Stretch() const { return 1 << (debt_ns_ / kStepNs); }
  int64_t DebtNs() const { return debt_ns_; }

 private:
  static constexpr int64_t kStepNs = 4'000'000;
  static constexpr int64_t kMostDebtNs = 9 * kStepNs - 1;

  int64_t debt_ns_ = 0;
};

}  // namespace candor
