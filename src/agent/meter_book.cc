#include "src/agent/meter_book.h"

#include <algorithm>
#include <functional>

namespace candor {
namespace {

constexpr int64_t kSecondNs = 1'000'000'000;

// The processor, which takes the readings, wakes ten times a second.
constexpr int64_t kLatestNs = 150'000'000;

}  // namespace

Meters Meters::operator+(const Meters& other) const {
  Meters sum{wall_ns + other.wall_ns, own_cpu_ns + other.own_cpu_ns};
  std::ranges::transform(totals, other.totals, sum.totals.begin(), std::plus());
  return sum;
}

Meters Meters::operator-(const Meters& other) const {
  Meters rest{wall_ns - other.wall_ns, own_cpu_ns - other.own_cpu_ns};
  std::ranges::transform(totals, other.totals, rest.totals.begin(), std::minus());
  return rest;
}

size_t MeterOf(Event event) {
  return std::ranges::count_if(kEvents.first(static_cast<size_t>(event)),
                               [](const EventInfo& info) { return !info.meter.empty(); });
}

void MeterBook::Start(const Meters& now, int64_t window_ns) {
  const std::lock_guard lock(mutex_);
  if (stopped_ns_ != 0) {
    constexpr size_t kMostGaps = 4096;
    gaps_.push_back({stopped_ns_, now.wall_ns});
    if (gaps_.size() > kMostGaps) gaps_.pop_front();
  }
  at_start_ = now;
  opened_at_[kPeriodTap] = earlier_runs_;
  window_ns_ = window_ns;
}

void MeterBook::Stop(const Meters& now) {
  const Meters elapsed = Elapsed(now);
  const std::lock_guard lock(mutex_);
  earlier_runs_ = elapsed;
  at_start_.reset();
  stopped_ns_ = now.wall_ns;
}

Meters MeterBook::Elapsed(const Meters& now) const {
  const std::lock_guard lock(mutex_);
  return at_start_ ? earlier_runs_ + now - *at_start_ : earlier_runs_;
}

void MeterBook::Open(TapId tap, const Meters& elapsed) {
  const std::lock_guard lock(mutex_);
  opened_at_[tap] = elapsed;
}

void MeterBook::Close(TapId tap) {
  const std::lock_guard lock(mutex_);
  opened_at_.erase(tap);
}

Meters MeterBook::Read(TapId tap, const Meters& elapsed) {
  const std::lock_guard lock(mutex_);
  if (tap == kPeriodTap) period_read_at_ = elapsed;
  return elapsed - opened_at_[tap];
}

void MeterBook::ConsumePeriod() {
  const std::lock_guard lock(mutex_);
  opened_at_[kPeriodTap] = period_read_at_;
}

bool MeterBook::WantsReading(int64_t now_ns) const {
  const std::lock_guard lock(mutex_);
  return at_start_ && window_ns_ > 0 &&
         (readings_.empty() || readings_.back().time_ns / kSecondNs != now_ns / kSecondNs);
}

void MeterBook::Note(const Meters& now) {
  const Meters elapsed = Elapsed(now);
  const std::lock_guard lock(mutex_);
  readings_.push_back({now.wall_ns, elapsed});
  while (readings_.front().time_ns < now.wall_ns - window_ns_ - kSecondNs) readings_.pop_front();
}

std::optional<Meters> MeterBook::Since(int64_t time_ns, const Meters& elapsed) const {
  const std::lock_guard lock(mutex_);
  const auto reading = std::ranges::lower_bound(readings_, time_ns, {}, &Reading::time_ns);
  if (reading == readings_.end() || reading->time_ns > time_ns + kLatestNs) return std::nullopt;
  return elapsed - reading->elapsed;
}

double MeterBook::ErrorOfLast(int64_t duration_ns) {
  return static_cast<double>(kLatestNs) / static_cast<double>(std::max(duration_ns, kLatestNs));
}

int64_t MeterBook::StoppedSince(int64_t time_ns) const {
  const std::lock_guard lock(mutex_);
  int64_t stopped_ns = 0;
  for (const Gap& gap : gaps_)
    stopped_ns += std::max(gap.until_ns, time_ns) - std::max(gap.from_ns, time_ns);
  return stopped_ns;
}

size_t MeterBook::MemorySize() const {
  const std::lock_guard lock(mutex_);
  return readings_.size() * sizeof(Reading);
}

}  // namespace candor
