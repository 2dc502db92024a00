#pragma once

#include "src/formats/sink.h"
#include "src/formats/view.h"
#include "src/profile/profile.h"

namespace candor {

// Each event's stacks as an indented tree, the heaviest callee first.
void WriteCallTree(const Profile& profile, const View& view, const Sink& out);
// The same text in a page.
void WriteCallTreePage(const Profile& profile, const View& view, const Sink& out);

}  // namespace candor
