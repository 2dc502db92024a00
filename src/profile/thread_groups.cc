#include "src/profile/thread_groups.h"

#include <algorithm>
#include <cctype>

namespace candor {

std::string NamePattern(const std::string& name) {
  const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  std::string pattern;
  for (auto start = name.begin(); start != name.end();) {
    const auto end = std::max(start + 1, std::find_if_not(start, name.end(), is_in_word));
    pattern += std::any_of(start, end, is_digit) ? "*" : std::string(start, end);
    start = end;
  }
  return pattern;
}

}  // namespace candor
