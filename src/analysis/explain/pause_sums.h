#pragma once

#include <functional>

#include "src/analysis/explain/case.h"

namespace candor {

// Of the JVM's pauses, apart from their time to safepoint.
struct Stops {
  int64_t count = 0;
  double total_ns = 0;
  double longest_ns = 0;
};

bool IsExplicit(const Span& pause);
Stops StopsOf(const Case& of, const std::function<bool(const Span&)>& chooses);
// The collections that the program has not asked for.
Stops CollectionsOf(const Case& of);
// "The JVM stood still for 2.1 s (21% of the time) in 40 pauses, the longest of 90 ms."
std::string StopsText(const Case& of, const Stops& stops);
// A pause stops all the threads that had work.
double ImpactOfStops(const Case& of, double time_ns);

}  // namespace candor
