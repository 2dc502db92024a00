#pragma once

#include <string>
#include <string_view>

#include "src/profile/profile.h"

namespace candor {

// Reads pprof, JFR, collapsed stacks or honest-profiler's log, gzipped or not, as the content
// shows;
// "-" is standard input. The profile has one event or more, no negative value, and totals that fit
// in 64 bits. Anything else, and anything past limits.h, is a std::runtime_error of one line that
// begins with the file's name.
Profile ReadProfile(const std::string& path);

// The same from memory. `name` is for messages, and `.alloc.` in it marks collapsed allocations.
Profile ParseProfile(std::string_view bytes, const std::string& name);

}  // namespace candor
