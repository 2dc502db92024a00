#include "src/processor/intake.h"

#include <utility>

namespace candor {

std::optional<int64_t> Intake::Thin(Event event, int32_t tid, int64_t weight) {
  const int64_t interval = IntervalFor(event).value_or(0);
  if (weight >= interval) return weight;
  // A fixed period would see only one phase of a program that keeps step with it.
  const auto next_period = [&] {
    return Between(interval - interval / 4, interval + interval / 4);
  };
  Lane& lane = lanes_.at(static_cast<size_t>(event)).at(static_cast<uint32_t>(tid) % kLanes);
  if (lane.period == 0) {
    lane.period = next_period();
    lane.left = Between(1, lane.period);
  }
  int64_t kept = 0;
  for (lane.left -= weight; lane.left <= 0; lane.left += lane.period)
    kept += std::exchange(lane.period, next_period());
  return kept > 0 ? std::optional(kept) : std::nullopt;
}

int64_t Intake::Between(int64_t least, int64_t most) {
  return std::uniform_int_distribution<int64_t>(least, most)(dice_);
}

}  // namespace candor
