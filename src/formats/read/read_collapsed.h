#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "src/formats/read/input.h"
#include "src/profile/profile.h"

namespace candor {

struct LineError : std::runtime_error {
  LineError(uint64_t number, const char* what) : std::runtime_error(what), line(number) {}

  uint64_t line;
};

// Whether the first line that is not empty is a stack and a count.
bool BeginsAsCollapsed(std::string_view head);

// Reads `root;...;leaf COUNT` lines as a bare profile, holding one line at a time. Its interval is
// the least power of ten, up to 10^9, that makes every count whole, or less if the total needs it.
Profile ReadCollapsed(Input& input, std::optional<Event> named);

}  // namespace candor
