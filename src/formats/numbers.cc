#include "src/formats/numbers.h"

#include <fmt/format.h>

#include <cmath>
#include <initializer_list>

namespace candor {
namespace {

// Three digits, in the largest unit that leaves a whole part.
std::string InUnits(double value, double step, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  if (value == 0) return "0";
  return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, *unit);
}

}  // namespace

std::string Fixed(double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); }

// fmt groups only integers, and an estimate need not fit in one.
std::string Count(double count) {
  std::string text = Fixed(count, 0);
  for (auto i = std::ssize(text) - 3; i > 0; i -= 3) text.insert(i, 1, ',');
  return text;
}

std::string Plural(std::string_view noun) {
  return fmt::format("{}{}", noun, noun.ends_with('s') ? "es" : "s");
}

std::string Counted(double count, std::string_view noun) {
  const std::string number = Count(count);
  return fmt::format("{} {}", number, number == "1" ? std::string(noun) : Plural(noun));
}

std::string Percent(double fraction, int decimals) { return Fixed(100 * fraction, decimals) + "%"; }

std::string SignedPercent(double fraction) {
  return (fraction <= -0.0005 ? "-" : "+") + Percent(std::abs(fraction));
}

std::string Duration(double nanoseconds) {
  return InUnits(nanoseconds, 1000, {"ns", "us", "ms", "s"});
}

std::string Amount(Unit unit, double amount) {
  if (unit == Unit::kTime) return Duration(amount);
  if (unit == Unit::kBytes) return InUnits(amount, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
  return Count(amount);
}

std::string CoarseAmount(Unit unit, double amount) {
  if (unit == Unit::kCount) return Count(amount);
  if (unit == Unit::kTime)
    return amount < 1e9 ? Fixed(amount / 1e6, 0) + " ms" : Fixed(amount / 1e9, 2) + " s";
  return amount < 0x1p30 ? Fixed(amount / 0x1p20, 1) + " MiB" : Fixed(amount / 0x1p30, 2) + " GiB";
}

}  // namespace candor
