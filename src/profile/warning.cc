#include "src/profile/warning.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace candor {

Warning::Warning(std::string_view word, std::string sentence, std::string_view about,
                 Numbers amounts)
    : code(word), text(std::move(sentence)), subject(about), numbers(std::move(amounts)) {}

std::vector<std::string> Sentences(const std::vector<Warning>& warnings) {
  std::vector<std::string> sentences(warnings.size());
  std::ranges::transform(warnings, sentences.begin(), &Warning::text);
  return sentences;
}

bool HasCodes(const std::vector<Warning>& warnings) {
  return std::ranges::any_of(warnings, [](const Warning& one) { return !one.code.empty(); });
}

bool AddOnce(std::vector<Warning>& warnings, Warning warning) {
  const auto is_same = [&](const Warning& other) {
    if (warning.code.empty() || other.code.empty()) return warning.text == other.text;
    return std::tie(warning.code, warning.subject, warning.numbers) ==
           std::tie(other.code, other.subject, other.numbers);
  };
  if (std::ranges::any_of(warnings, is_same)) return false;
  warnings.push_back(std::move(warning));
  return true;
}

}  // namespace candor
