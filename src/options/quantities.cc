#include "src/options/quantities.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <stdexcept>

#include "src/options/text.h"

namespace candor {
namespace {

struct Unit {
  std::string_view spellings;
  double scale;
};

struct Quantity {
  double number;
  std::optional<double> scale;  // none for a bare number
};

bool IsAmong(std::string_view word, std::string_view spellings) {
  return std::ranges::count(Split(spellings, " "), word) > 0;
}

Quantity ParseQuantity(std::string_view text, std::initializer_list<Unit> units,
                       const char* wanted) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && std::isfinite(number) && number >= 0) {
    const std::string unit = Lower(Trim({end, text.end()}));
    if (unit.empty()) return {number, std::nullopt};
    for (const Unit& known : units) {
      if (IsAmong(unit, known.spellings)) return {number, known.scale};
    }
  }
  throw std::invalid_argument(wanted);
}

Quantity ParseTime(std::string_view text, const char* wanted) {
  return ParseQuantity(text,
                       {{"ns", 1},
                        {"us \u00b5s \u03bcs", 1e3},
                        {"ms msec millis", 1e6},
                        {"s sec secs second seconds", 1e9},
                        {"m min mins minute minutes", 60e9},
                        {"h hour hours", 3600e9},
                        {"d day days", 86400e9}},
                       wanted);
}

// In nanoseconds. Of several, as in `1m30s`, each needs its unit.
double SumOfTimes(std::string_view text) {
  constexpr const char* kWanted = "give a time such as 30s, 5m or 1m30s";
  double sum = 0;
  for (bool is_first = true;; is_first = false) {
    const size_t next = text.find_first_of("0123456789.", text.find_first_of("smhdSMHD"));
    const auto [number, scale] = ParseTime(text.substr(0, next), kWanted);
    if (!scale && !is_first) throw std::invalid_argument(kWanted);
    sum += number * scale.value_or(1e9);
    if (next == std::string_view::npos) return sum;
    text.remove_prefix(next);
  }
}

int64_t Within(double value, double least, double most, const std::string& wanted) {
  if (std::round(value) < least || std::round(value) > most) throw std::invalid_argument(wanted);
  return std::llround(value);
}

}  // namespace

std::chrono::nanoseconds ParseInterval(std::string_view text) {
  const auto [number, scale] = ParseTime(text, "give a time such as 10ms or 500us");
  if (!scale && number >= 10'000 && number < 100'000) {
    throw std::invalid_argument(
        "that could be milliseconds or nanoseconds; add a unit, as in 10ms");
  }
  const double nanoseconds = number * scale.value_or(number < 10'000 ? 1e6 : 1);
  return std::chrono::nanoseconds(
      Within(nanoseconds, 100e3, 60e9, "give a time from 100us to 60s"));
}

std::chrono::nanoseconds ParseThreshold(std::string_view text) {
  constexpr const char* kWanted = "give a time such as 10us, with its unit, up to 60s";
  const auto [number, scale] = ParseTime(text, kWanted);
  if (!scale && number != 0) throw std::invalid_argument(kWanted);
  return std::chrono::nanoseconds(Within(number * scale.value_or(1), 0, 60e9, kWanted));
}

std::chrono::nanoseconds ParseDuration(std::string_view text) {
  return std::chrono::nanoseconds(
      Within(SumOfTimes(text), 1e6, 365 * 86400e9, "give a time from 1ms to 365d"));
}

std::chrono::nanoseconds ParseOffset(std::string_view text) {
  return SumOfTimes(text) == 0 ? std::chrono::nanoseconds(0) : ParseDuration(text);
}

int64_t ParseSize(std::string_view text, int64_t most) {
  const auto [number, scale] = ParseQuantity(
      text,
      {{"b byte bytes", 1}, {"k kb kib", 1 << 10}, {"m mb mib", 1 << 20}, {"g gb gib", 1 << 30}},
      "give a size such as 512k or 1m");
  const double bytes = number * scale.value_or(1);
  if (scale.value_or(1) == 1 && bytes != std::floor(bytes)) {
    throw std::invalid_argument("give whole bytes, or add a unit, as in 0.5m");
  }
  return Within(bytes, 0, static_cast<double>(most),
                "give a size of at most " + std::to_string(most >> 20) + "m");
}

double ParseShare(std::string_view text) {
  constexpr const char* kWanted =
      "give a fraction below 1, such as 0.01, or a percentage, as in 1%";
  const auto [number, scale] = ParseQuantity(text, {{"%", 0.01}}, kWanted);
  if (number * scale.value_or(1) >= 1) throw std::invalid_argument(kWanted);
  return number * scale.value_or(1);
}

int ParseInteger(std::string_view text, int least, int most) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least || number > most) {
    throw std::invalid_argument("give a whole number from " + std::to_string(least) + " to " +
                                std::to_string(most));
  }
  return number;
}

bool ParseSwitch(std::string_view text) {
  if (text.empty() || IsAmong(Lower(text), "1 y yes true on")) return true;
  if (IsAmong(Lower(text), "0 n no false off")) return false;
  throw std::invalid_argument("give y or n");
}

std::string Milliseconds(std::chrono::nanoseconds time) {
  return fmt::format("{}", std::chrono::duration<double, std::milli>(time).count());
}

}  // namespace candor
