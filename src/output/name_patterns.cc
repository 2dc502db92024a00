#include "src/output/name_patterns.h"

#include <fnmatch.h>

#include <algorithm>

namespace candor {

std::function<bool(std::string_view)> Matcher(const std::vector<std::string>& patterns,
                                              Reach reach) {
  if (patterns.empty()) return nullptr;
  const char* const rest = reach == Reach::kAnyPart ? "*" : "";
  std::vector<std::string> globs;
  for (const std::string& pattern : patterns) {
    std::string& glob = globs.emplace_back(rest);
    for (const char letter : pattern) {
      glob += letter == '.' || letter == '/' ? "[./]"
              : letter == '*'                ? "*"
                                             : std::string{'\\', letter};
    }
    glob += rest;
  }
  return [globs](std::string_view name) {
    const std::string text(name);
    return std::ranges::any_of(globs, [&](const std::string& glob) {
      return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
    });
  };
}

}  // namespace candor
