#pragma once

#include <string>
#include <string_view>

#include "src/formats/sink.h"
#include "src/profile/profile.h"

namespace candor {

// What to show of a profile. It is chosen at output, so one recording can be shown in any of these.
struct View {
  bool threads = false;
  bool lines = false;
  bool signatures = false;
  bool kinds = false;
  bool total = false;  // time in nanoseconds, not in intervals

  bool operator==(const View&) const = default;
};

// Writes one event as `root;...;leaf VALUE` lines, merged and sorted by stack.
void WriteCollapsed(const Profile& profile, Event event, const View& view, const Sink& out);

// The name as a frame that neither the format nor flamegraph.pl can misread.
std::string CollapsedFrame(std::string_view name);

}  // namespace candor
