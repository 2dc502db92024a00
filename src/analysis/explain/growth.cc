#include "src/analysis/explain/growth.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "src/formats/numbers.h"

namespace candor {

double SteadyRise(const Vitals::Series& points) {
  constexpr size_t kQuarters = 4;
  if (points.size() <= kQuarters) return 0;
  const auto rise = [&](size_t from, size_t to) {
    return (static_cast<double>(points[to].value) - static_cast<double>(points[from].value)) * 1e9 /
           (static_cast<double>(points[to].time_ns) - static_cast<double>(points[from].time_ns));
  };
  const size_t last = points.size() - 1;
  const double overall = rise(0, last);
  std::array<double, kQuarters> rises{};
  for (size_t quarter = 0; quarter < kQuarters; ++quarter) {
    rises.at(quarter) = rise(last * quarter / kQuarters, last * (quarter + 1) / kQuarters);
    if (!(rises.at(quarter) >= overall / 4)) return 0;
  }
  // The median, as Candor's own start loads some classes.
  std::ranges::sort(rises);
  return std::max((rises[1] + rises[2]) / 2, 0.0);
}

Deadline DeadlineOf(std::optional<int64_t> used, int64_t limit, double rise) {
  if (!used || limit <= 0 || rise <= 0) return {};
  return {std::max(static_cast<double>(limit) - static_cast<double>(*used), 0.0) / rise};
}

double Deadline::Impact() const {
  constexpr double kHour = 3600;
  return std::clamp(kHour / std::max(seconds.value_or(kHour), 1.0), 4.0, 1000.0);
}

void Deadline::AddTo(Finding& finding, std::string_view limit) const {
  finding.impact = Impact();
  if (!seconds) return;
  const double left = *seconds;
  finding.figures["seconds_to_limit"] = left;
  finding.evidence.push_back(fmt::format("At this rate {} is reached in about {}.", limit,
                                         left < 120    ? Counted(std::round(left), "second")
                                         : left < 7200 ? Counted(std::round(left / 60), "minute")
                                         : left < 172800
                                             ? Counted(std::round(left / 3600), "hour")
                                             : Counted(std::round(left / 86400), "day")));
}

}  // namespace candor
