#include "src/analysis/explain/pause_sums.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/formats/numbers.h"

namespace candor {

bool IsExplicit(const Span& pause) { return Matches(pause.name, {"System.gc"}); }

Stops StopsOf(const Case& of, const std::function<bool(const Span&)>& chooses) {
  Stops stops;
  for (const Span& pause : of.profile.timeline.spans) {
    if (!pause.IsPause() || pause.name == kExamination || !chooses(pause)) continue;
    const auto time_ns =
        static_cast<double>(pause.duration_ns - std::max<int64_t>(pause.inner_ns, 0));
    ++stops.count;
    stops.total_ns += time_ns;
    stops.longest_ns = std::max(stops.longest_ns, time_ns);
  }
  return stops;
}

Stops CollectionsOf(const Case& of) {
  return StopsOf(
      of, [](const Span& pause) { return pause.kind == SpanKind::kGcPause && !IsExplicit(pause); });
}

std::string StopsText(const Case& of, const Stops& stops) {
  return fmt::format("The JVM stood still for {} ({} of the time) in {}, the longest of {}.",
                     Duration(stops.total_ns), Percent(of.Threads(stops.total_ns)),
                     Counted(stops.count, "pause"), Duration(stops.longest_ns));
}

double ImpactOfStops(const Case& of, double time_ns) {
  constexpr double kFewestThreads = 4;
  return of.Threads(time_ns) * std::max(kFewestThreads, of.Threads(of.cpu.tally.weight));
}

}  // namespace candor
