#pragma once

#include <string>
#include <vector>

#include "src/options/options.h"

namespace candor {

// Whether these need the signal handler, and the JVM's allocation sampler.
bool Walks(const Options& options);
bool SamplesHeap(const Options& options);

// What to sample so that each of these recordings, oldest first, gets what it asked for: every
// event at the finest interval, the deepest stacks, and all of their threads. The oldest chooses
// the engine, and the oldest with a wish the walker.
Options CombinedOptions(const std::vector<const Options*>& recordings);

// A sentence for each choice of `own` that had to give way to an older recording's.
std::vector<std::string> OverruledChoices(const Options& own, const Options& combined);

// The mean weight of one sample, or for locks the least, in the event's unit.
int64_t IntervalOf(Event event, const Options& options);

}  // namespace candor
