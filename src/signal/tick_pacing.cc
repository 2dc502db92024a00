#include "src/signal/tick_pacing.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace candor {
namespace {

// So many gaps pass without an event once in 3,000 times by chance.
constexpr int kStallGaps = 8;

}  // namespace

void ClockFollower::Start(int64_t clock_ns, int64_t usual_gap_ns, double lead) {
  *this = {};
  lead_ = lead;
  gap_ns_ = usual_gap_ns;
  weighed_ns_ = last_clock_ns_ = clock_ns;
}

int64_t ClockFollower::Weigh(int64_t clock_ns) {
  const int64_t stall_ns = kStallGaps * gap_ns_;
  const int64_t weight_ns =
      std::max({int64_t{0}, gap_ns_ + left_ns_ / 4, Behind(clock_ns) - stall_ns});
  weighed_ns_ += weight_ns;
  const int64_t since_ns = clock_ns - std::exchange(last_clock_ns_, clock_ns);
  constexpr int64_t kShortestGapNs = 100'000;
  if (!std::exchange(is_first_, false))
    gap_ns_ = std::max(kShortestGapNs, gap_ns_ + (std::min(since_ns, stall_ns) - gap_ns_) / 32);
  left_ns_ = Behind(clock_ns) + static_cast<int64_t>(lead_ * static_cast<double>(gap_ns_));
  return weight_ns;
}

// Student's t of the latest hundred or so. Ticks that are on time say nothing.
void TickCheck::Note(int64_t excess_ns, int64_t tick_ns, int64_t now_ns) {
  constexpr double kFade = 63.0 / 64;
  constexpr double kStandardErrors = 3.5;
  if (std::abs(excess_ns) < tick_ns / 8) return;
  const auto excess = static_cast<double>(std::min(excess_ns, kStallGaps * tick_ns));
  const double sum = sum_.load(std::memory_order_relaxed) * kFade + excess;
  const double squares = squares_.load(std::memory_order_relaxed) * kFade * kFade + excess * excess;
  sum_.store(sum, std::memory_order_relaxed);
  squares_.store(squares, std::memory_order_relaxed);
  if (sum * sum > kStandardErrors * kStandardErrors * squares) Raise(now_ns);
}

int64_t TickPacer::LookPeriodNs(const PeriodRange& periods) {
  return std::clamp<int64_t>(periods.Mean() / 2, 2'000'000, 20'000'000);
}

void TickPacer::Start(RandomPeriods periods, int64_t tick_ns, Clocks now, bool expects_nudges) {
  periods_ = periods;
  tick_ns_ = tick_ns;
  period_ns_ = periods_.Next();
  until_sample_ns_ = 1 + periods_.Below(period_ns_);
  last_tick_ = now;
  ticks_.Start(now.cpu_ns, tick_ns, 0.5);
  nudges_.Start(now.cpu_ns, LookPeriodNs(periods_.Range()), 1);
  is_nudged_ = expects_nudges;
}

TickPacer::Step TickPacer::OnTick(Clocks now, bool runs_java, bool ends_system_call) {
  const Clocks last = std::exchange(last_tick_, now);
  // Signals merge during a long system call. Ticks beyond the CPU clock were written off.
  const int64_t used_ns = now.cpu_ns - last.cpu_ns;
  const int64_t ticks =
      (std::min(now.ticked_ns - last.ticked_ns, used_ns + tick_ns_) + tick_ns_ / 4) / tick_ns_;
  const int64_t merged_ns = ends_system_call ? std::max<int64_t>(0, ticks - 1) * tick_ns_ : 0;
  ticks_.Skip(merged_ns);
  int64_t credit_ns = merged_ns + ticks_.Weigh(now.cpu_ns);
  const int64_t excess_ns = used_ns - merged_ns - tick_ns_;

  const int64_t behind_ns = nudges_.Behind(now.cpu_ns) - credit_ns;
  if (behind_ns > kStallGaps * std::max(tick_ns_, nudges_.Gap())) is_nudged_ = false;
  if (is_nudged_ && runs_java) return {0, excess_ns};
  // Ticks make up for nudges that failed to come, or that took too much.
  const int64_t owed_ns = is_nudged_ ? 0 : behind_ns - ticks_.Behind(now.cpu_ns);
  credit_ns = std::max<int64_t>(0, credit_ns + owed_ns / 8);
  nudges_.Skip(credit_ns);
  return {Thin(credit_ns), excess_ns};
}

int64_t TickPacer::OnNudge(int64_t cpu_ns) {
  if (!std::exchange(is_nudged_, true))
    nudges_.Start(cpu_ns - nudges_.Behind(cpu_ns), nudges_.Gap(), 1);
  return Thin(nudges_.Weigh(cpu_ns));
}

int64_t TickPacer::Thin(int64_t credit_ns) {
  if (periods_.Range().max_ns <= tick_ns_) return credit_ns;
  int64_t weight_ns = 0;
  for (until_sample_ns_ -= credit_ns; until_sample_ns_ <= 0; until_sample_ns_ += period_ns_)
    weight_ns += std::exchange(period_ns_, periods_.Next());
  return weight_ns;
}

}  // namespace candor
