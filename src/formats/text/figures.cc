#include "src/formats/text/figures.h"

#include <cmath>

#include "src/formats/safe_text.h"

namespace candor {

std::string WeightText(const EventLedger& entry, double weight) {
  const EventInfo& info = InfoOf(entry.event);
  if (!entry.is_bare) return Amount(info.unit, weight);
  const double number = weight / std::max<double>(entry.interval, 1);
  if (!info.IsPeriodic() && !entry.is_event_unknown) return Amount(info.unit, number);
  return number < 100 && number != std::round(number) ? Fixed(number, 2) : Count(number);
}

std::string MarginText(const Tally& part, const Tally& whole) {
  const double points = 100 * ShareMargin(part, whole);
  if (points == 0 || (points < 0.05 && part.weight > 0 && part.sampling_variance == 0)) return "";
  return "±" + Fixed(std::max(points, 0.1), 1);
}

std::string EventTitle(const EventLedger& entry) {
  if (!entry.is_event_unknown) return std::string(InfoOf(entry.event).title);
  return entry.own_type.empty() ? "Total" : SafeText(entry.own_type + " (" + entry.own_unit + ")");
}

}  // namespace candor
