#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <string>

#include "src/profile/event.h"

namespace candor {

// Which samples one recording takes, when the samplers serve others too.
//
// A sampler runs at the finest interval that anyone has asked for. A recording with a longer one
// lays each thread's weights end to end, and keeps the sample that crosses the end of each of its
// own periods, for the weight of that period. So its totals are those that it would have had alone.
class Intake {
 public:
  struct Rules {
    // By event: nothing if it is not taken, else the interval to thin to, or zero.
    std::array<std::optional<int64_t>, kMostEvents> intervals{};
    std::function<bool(const std::string&)> takes_thread{};  // empty for all
  };

  // Takes everything.
  Intake() { rules_.intervals.fill(0); }
  explicit Intake(Rules rules, uint32_t seed) : rules_(std::move(rules)), dice_(seed) {}

  bool Takes(Event event) const { return IntervalFor(event).has_value(); }
  bool IsChoosy() const { return rules_.takes_thread != nullptr; }
  bool TakesThread(const std::string& name) const {
    return !IsChoosy() || rules_.takes_thread(name);
  }

  // The weight that the sample has in this recording, or nothing if it is passed over.
  std::optional<int64_t> Thin(Event event, int32_t tid, int64_t weight);

 private:
  struct Lane {
    int64_t period = 0;  // zero until its first sample
    int64_t left = 0;
  };
  // Threads that share a lane are still thinned without bias.
  static constexpr size_t kLanes = 64;

  const std::optional<int64_t>& IntervalFor(Event event) const {
    return rules_.intervals.at(static_cast<size_t>(event));
  }
  int64_t Between(int64_t least, int64_t most);

  Rules rules_;
  std::minstd_rand dice_;
  std::array<std::array<Lane, kLanes>, kMostEvents> lanes_{};
};

}  // namespace candor
