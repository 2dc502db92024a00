#pragma once

#include <string>
#include <vector>

#include "src/options/options.h"

namespace candor {

// What to sample so that each of these recordings, oldest first, gets what it asked for: every
// event at the finest interval, the deepest stacks, and all of their threads. The oldest chooses
// the engine, and the oldest with a wish the walker.
SamplingOptions CombinedOptions(const std::vector<const Options*>& recordings);

// A sentence for each choice of `own` that had to give way to an older recording's.
std::vector<Warning> OverruledChoices(const Options& own, const SamplingOptions& combined);

}  // namespace candor
