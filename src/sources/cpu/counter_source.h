#pragma once

#include "src/signal/counters.h"
#include "src/sources/event_source.h"

namespace candor {

std::unique_ptr<EventSource> MakeCounterSource(size_t place, SourceHost& host);

template <size_t kPlace>
std::unique_ptr<EventSource> MakeCounter(SourceHost& host) {
  return MakeCounterSource(kPlace, host);
}

// The counters among these options. CpuSource runs them, as it has the signal handler.
Counters::Choice ChosenCounters(const SamplingOptions& options, SourceHost& host);

}  // namespace candor
