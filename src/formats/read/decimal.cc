#include "src/formats/read/decimal.h"

#include <algorithm>
#include <charconv>

namespace candor {
namespace {

std::optional<int16_t> ParseExponent(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int16_t exponent = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), exponent);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return exponent;
}

}  // namespace

std::optional<Billionths> ParseDecimal(std::string_view text) {
  int64_t places = 9;  // how many more digits reach down to billionths
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::optional<int16_t> exponent = ParseExponent(text.substr(mark + 1));
    if (!exponent) return std::nullopt;
    places += *exponent;
    text = text.substr(0, mark);
  }
  if (text.empty() || text == ".") return std::nullopt;
  const size_t point = std::min(text.find('.'), text.size());
  places += static_cast<int64_t>(point);

  Billionths value = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == point) continue;
    const int digit = text[i] - '0';
    if (digit < 0 || digit > 9) return std::nullopt;
    if (places > 0 && value <= kMostBillionths) value = value * 10 + digit;
    if (places-- == 0 && digit >= 5) ++value;
  }
  for (; places > 0 && value != 0 && value <= kMostBillionths; --places) value *= 10;
  return value;
}

}  // namespace candor
