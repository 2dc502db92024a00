#pragma once

#include <memory>
#include <span>

#include "src/sources/event_source.h"

namespace candor {

using SourceMaker = std::unique_ptr<EventSource> (*)(SourceHost& host);

// One for each event. Sources start in this order, and stop in the reverse.
std::span<const SourceMaker> SourceRegistry();

}  // namespace candor
