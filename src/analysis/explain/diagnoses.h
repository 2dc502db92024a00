#pragma once

#include <vector>

#include "src/analysis/explain/case.h"
#include "src/analysis/explain/finding.h"

namespace candor {

// A new diagnosis is a function here, a row in explain.cc, a test and a row in docs/explain.md.
using Diagnosis = std::vector<Finding>(const Case& of);

Diagnosis FindHotSpots, FindCostlyPatterns, FindExceptions;
Diagnosis FindGarbage, FindHeapLeaks, FindNativeLeaks, FindClassLeaks, FindThreadLeaks,
    FindVirtualThreadLeaks;
Diagnosis FindDeadlocks, FindContention, FindPinning;
Diagnosis FindExhaustedPools, FindQueuesForPermits, FindSlowIo, FindSlowClients, FindSlowCalls;
Diagnosis FindLateSafepoints, FindExplicitCollections, FindLongPauses;
Diagnosis FindDeoptimization, FindFullCodeCache, FindInterpretedCode;
Diagnosis FindThrottling, FindMemoryNearLimit;

}  // namespace candor
