#pragma once

#include <string>
#include <string_view>

#include "src/formats/sink.h"
#include "src/formats/view.h"
#include "src/profile/profile.h"

namespace candor {

// Writes one event as `root;...;leaf VALUE` lines, merged and sorted by stack.
void WriteCollapsed(const Profile& profile, Event event, const View& view, const Sink& out);

// The name as a frame that neither the format nor flamegraph.pl can misread.
std::string CollapsedFrame(std::string_view name);

}  // namespace candor
