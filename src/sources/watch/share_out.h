#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace candor {

// Gives the whole weight of some items to at most `most` of them, without bias. They are laid end
// to end, and those are taken that hold one of `most` evenly spaced marks, the first at `phase` of
// a space. If `take(item, weight)` returns false, that weight passes to the next that is taken.
// Returns what none took.
template <typename Items, typename WeightOf, typename Take>
int64_t ShareOut(const Items& items, size_t most, double phase, WeightOf weight_of, Take take) {
  double total = 0;
  for (const auto& item : items) total += weight_of(item);
  const double space = total / static_cast<double>(most);
  double end = 0;
  double carried = 0;
  for (const auto& item : items) {
    const double start = std::exchange(end, end + weight_of(item));
    const double weight =
        items.size() <= most
            ? end - start
            : space * (std::ceil(end / space - phase) - std::ceil(start / space - phase));
    if (!(weight > 0)) continue;
    carried += weight;
    if (take(item, std::llround(carried))) carried = 0;
  }
  return std::llround(carried);
}

// Numbers from 0 to 1 that cover it more evenly than chance would.
class Phases {
 public:
  double Next() { return last_ = std::fmod(last_ + std::numbers::phi, 1.0); }

 private:
  double last_ = 0.5;
};

}  // namespace candor
