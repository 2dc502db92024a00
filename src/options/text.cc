#include "src/options/text.h"

#include <algorithm>
#include <numeric>

#include "src/formats/safe_text.h"

namespace candor {
namespace {

size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::pair<std::string_view, std::string_view> Cut(std::string_view text,
                                                  std::string_view separators) {
  text = Trim(text);
  const size_t cut = text.find_first_of(separators);
  if (cut == std::string_view::npos) return {text, {}};
  return {Trim(text.substr(0, cut)), Trim(text.substr(cut + 1))};
}

std::vector<std::string_view> Split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const auto [part, rest] = Cut(text, separators);
    if (!part.empty()) parts.push_back(part);
    text = rest;
  }
  return parts;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 200;
  return '\'' + SafeText(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::string_view Nearest(std::string_view word, const std::vector<std::string_view>& candidates) {
  const std::string wanted = Lower(word);
  const auto distance = [&](std::string_view candidate) {
    const std::string known = Lower(candidate);
    // `allocations` is nearer to `alloc` than the count of edits says.
    const bool shares_start = std::min(wanted.size(), known.size()) >= 3 &&
                              (wanted.starts_with(known) || known.starts_with(wanted));
    return std::pair(!shares_start, EditDistance(wanted, known));
  };
  return *std::min_element(candidates.begin(), candidates.end(),
                           [&](auto a, auto b) { return distance(a) < distance(b); });
}

}  // namespace candor
