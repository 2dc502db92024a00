#include "src/formats/text/figures.h"

#include <fmt/format.h>

#include <cmath>
#include <initializer_list>

#include "src/formats/safe_text.h"

namespace candor {
namespace {

// Three digits, in the largest unit that leaves a whole part.
std::string InUnits(double value, double step, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  if (value == 0) return "0";
  return Fixed(value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0).append(" ").append(*unit);
}

}  // namespace

std::string Fixed(double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); }

std::string Count(double count) {
  std::string text = Fixed(count, 0);
  for (auto i = std::ssize(text) - 3; i > 0; i -= 3) text.insert(i, 1, ',');
  return text;
}

std::string Counted(double count, std::string_view noun) {
  const std::string number = Count(count);
  const char* const plural = noun.ends_with('s') ? "es" : "s";
  return (number + " ").append(noun).append(number == "1" ? "" : plural);
}

std::string Percent(double fraction) { return Fixed(100 * fraction, 1) + "%"; }

std::string SignedPercent(double fraction) {
  return (fraction <= -0.0005 ? "-" : "+") + Percent(std::abs(fraction));
}

std::string Duration(double nanoseconds) {
  return InUnits(nanoseconds, 1000, {"ns", "us", "ms", "s"});
}

std::string Amount(Event event, double amount) {
  if (InfoOf(event).unit != Unit::kBytes) return Duration(amount);
  return InUnits(amount, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string WeightText(const EventLedger& entry, double weight) {
  if (!entry.is_bare) return Amount(entry.event, weight);
  const double number = weight / std::max<double>(entry.interval, 1);
  if (InfoOf(entry.event).HasSubject() && !entry.is_event_unknown)
    return Amount(entry.event, number);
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
