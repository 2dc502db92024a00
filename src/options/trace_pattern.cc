#include "src/options/trace_pattern.h"

#include <algorithm>
#include <stdexcept>

#include "src/options/quantities.h"
#include "src/options/text.h"

namespace candor {
namespace {

// Only `*` is special: a signature is full of what else fnmatch reads.
bool FitsStars(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  for (;;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return text.ends_with(pattern);
    const size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
  }
}

}  // namespace

TracePattern TracePattern::Parse(std::string_view typed, int64_t usual_threshold_ns) {
  constexpr size_t kLongest = 1000;
  if (typed.size() > kLongest ||
      std::ranges::any_of(typed, [](unsigned char c) { return c < ' '; }))
    throw std::invalid_argument("it is too long, or holds a control character");
  std::string text(typed);
  if (const size_t reference = text.find("::"); reference != std::string::npos)
    text.erase(reference, 1)[reference] = '.';
  const auto [method, threshold] = Cut(text, ":");
  const size_t bracket = std::min(method.find('('), method.size());
  TracePattern pattern{std::string(Trim(method.substr(0, bracket))),
                       std::string(method.substr(bracket)),
                       threshold.empty() ? usual_threshold_ns : ParseThreshold(threshold).count()};
  std::ranges::replace_if(
      pattern.name, [](char c) { return c == '/' || c == '#'; }, '.');
  std::ranges::replace(pattern.signature, '.', '/');
  if (pattern.name.find_first_of(".*") == std::string::npos || pattern.name.ends_with('.') ||
      pattern.name.find(' ') != std::string::npos) {
    throw std::invalid_argument(
        "give a class and a method, as in com.shop.Cart.add or com.shop.Cart.*:20ms");
  }
  return pattern;
}

bool TracePattern::MayMatchIn(std::string_view class_name) const {
  const size_t star = name.find('*');
  if (star == std::string::npos)
    return name.starts_with(class_name) && name.rfind('.') == class_name.size();
  const std::string_view start = std::string_view(name).substr(0, star);
  return class_name.starts_with(start) ||
         (start.starts_with(class_name) && start.rfind('.') == class_name.size());
}

bool TracePattern::Matches(std::string_view class_name, std::string_view method,
                           std::string_view descriptor) const {
  return FitsStars(name, std::string(class_name).append(".").append(method)) &&
         (signature.empty() ||
          FitsStars(signature.ends_with(')') ? signature + '*' : signature, descriptor));
}

}  // namespace candor
