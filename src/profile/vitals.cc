#include "src/profile/vitals.h"

#include <algorithm>

namespace candor {
namespace {

// Takes out the point whose neighbours are closest, until there are few enough.
void ThinSeries(Vitals::Series& points) {
  while (points.size() > Vitals::kMostPoints) {
    const auto gap = [&](size_t at) { return points[at + 1].time_ns - points[at - 1].time_ns; };
    size_t closest = 1;
    for (size_t at = 2; at + 1 < points.size(); ++at) {
      if (gap(at) < gap(closest)) closest = at;
    }
    points.erase(points.begin() + static_cast<ptrdiff_t>(closest));
  }
}

}  // namespace

void Vitals::Note(std::string_view name, Point point) {
  if (series.size() >= kMostSeries && !series.contains(name)) return;
  Series& points = series[std::string(name)];
  const auto place = std::ranges::lower_bound(points, point.time_ns, {}, &Point::time_ns);
  if (place != points.end() && place->time_ns == point.time_ns) return;
  points.insert(place, point);
  ThinSeries(points);
}

void Vitals::Add(const Vitals& other) {
  if (other == Vitals()) return;
  if (*this == Vitals()) jvm_start_ns = other.jvm_start_ns;
  if (jvm_start_ns != other.jvm_start_ns || jvm_start_ns == kSeveralJvms) {
    *this = {kSeveralJvms};
    return;
  }
  for (const auto& [name, points] : other.series) {
    for (const Point point : points) Note(name, point);
  }
}

const Vitals::Series& Vitals::Of(std::string_view name) const {
  static const auto* const kNone = new Series;
  const auto found = series.find(name);
  return found == series.end() ? *kNone : found->second;
}

std::optional<int64_t> Vitals::Last(std::string_view name) const {
  const Series& points = Of(name);
  return points.empty() ? std::nullopt : std::optional(points.back().value);
}

}  // namespace candor
