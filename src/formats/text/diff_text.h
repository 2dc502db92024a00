#pragma once

#include "src/analysis/diff/diff.h"
#include "src/formats/sink.h"

namespace candor {

// Writes what changed, or that nothing did, and how small a change could have been seen.
void WriteDiff(const Diff& diff, bool colour, const Sink& out);

}  // namespace candor
