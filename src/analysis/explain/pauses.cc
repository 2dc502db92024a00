#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/pause_sums.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"

namespace candor {
namespace {

std::map<std::string, double> StopFigures(const Case& of, const Stops& stops) {
  return {{"paused_share", of.Threads(stops.total_ns)},
          {"pauses", stops.count},
          {"longest_pause_seconds", stops.longest_ns / 1e9}};
}

// The least that was in use in the later half of the recording, as a share of the limit.
double FullnessOfHeap(const Case& of) {
  const Vitals::Series& used = of.Series("heap_used");
  const int64_t limit = of.profile.ledger.vitals.Last("heap_limit").value_or(0);
  if (used.empty() || limit <= 0) return 0;
  const int64_t least =
      std::ranges::min(std::span(used).subspan(used.size() / 2), {}, &Vitals::Point::value).value;
  return static_cast<double>(least) / static_cast<double>(limit);
}

void AddLongCollections(const Case& of, std::vector<Finding>& findings) {
  const Stops stops = CollectionsOf(of);
  const double share = of.Threads(stops.total_ns);
  if (share < 0.05 && stops.longest_ns < 200e6) return;
  const double fullness = FullnessOfHeap(of);
  const bool is_full = fullness >= 0.75;
  Finding finding{
      .code = "gc_pauses",
      .is_problem =
          share >= 0.1 || stops.longest_ns >= 1e9 || (share >= 0.05 && stops.longest_ns >= 200e6),
      .title = is_full
                   ? "The heap is nearly full, so garbage collections keep stopping the program."
                   : "Garbage collections stop the program for long.",
      .evidence = {StopsText(of, stops)},
      .advice = is_full ? "Raise -Xmx, or keep less; --holders shows what keeps new objects."
                        : "Allocate or keep less, give the heap more room, or try ZGC.",
      .proof = {Event::kAlloc},
      .impact = ImpactOfStops(of, stops.total_ns),
      .figures = StopFigures(of, stops),
      .causes = {is_full ? "a full heap" : kCollectorCause}};
  if (is_full)
    finding.evidence.push_back("At least " + Percent(fullness, 0) + " of the heap stays in use.");
  if (const Spread made = of.SpreadOf(Event::kAlloc); !made.spots.empty()) {
    finding.evidence.push_back(fmt::format("The largest allocator, with {} of the bytes, is at {}.",
                                           Percent(made.Top().tally.weight / made.tally.weight, 0),
                                           PlaceOf(made.Top().site)));
    finding.stacks.push_back(of.FramesOf(made.Top().heaviest));
  }
  findings.push_back(std::move(finding));
}

void AddOtherPauses(const Case& of, std::vector<Finding>& findings) {
  const Stops stops =
      StopsOf(of, [](const Span& pause) { return pause.kind == SpanKind::kOtherPause; });
  if (of.Threads(stops.total_ns) < 0.05) return;
  Event event = Event::kWall;
  const Spot asker =
      of.AnySpot(of.StacksWith({"java/lang/Thread.dumpThreads$", "/ThreadImpl."}), event);
  findings.push_back(At(
      of, event, asker,
      {.code = "vm_pauses",
       .is_problem = true,
       .title = asker.site.method.empty()
                    ? "The JVM keeps stopping the program for work other than garbage collection."
                    : Short(asker.site.method) + " keeps stopping the JVM to inspect its threads.",
       .evidence = {StopsText(of, stops)},
       .advice = "Take thread dumps less often. -Xlog:safepoint names each operation.",
       .impact = ImpactOfStops(of, stops.total_ns),
       .figures = StopFigures(of, stops)}));
}

}  // namespace

std::vector<Finding> FindLongPauses(const Case& of) {
  std::vector<Finding> findings;
  AddLongCollections(of, findings);
  AddOtherPauses(of, findings);
  return findings;
}

std::vector<Finding> FindExplicitCollections(const Case& of) {
  const Stops stops = StopsOf(of, IsExplicit);
  const double share = of.Threads(stops.total_ns);
  if (stops.count == 0) return {};
  Event event = Event::kWall;
  const Spot caller = of.AnySpot(of.StacksWith({"java/lang/Runtime.gc$"}), event);
  const std::string who = caller.site.method.empty() ? "The program" : PlaceOf(caller.site);
  return {At(of, event, caller,
             {.code = "explicit_gc",
              .is_problem = share >= 0.01 && (stops.count >= 2 || stops.longest_ns >= 500e6),
              .title = who + " calls System.gc(), which stops all threads.",
              .evidence = {StopsText(of, stops)},
              .advice = "Remove the call. If it is a library's, start the JVM with "
                        "-XX:+ExplicitGCInvokesConcurrent.",
              .impact = ImpactOfStops(of, stops.total_ns),
              .figures = StopFigures(of, stops)})};
}

std::vector<Finding> FindLateSafepoints(const Case& of) {
  const Spread late = of.SpreadOf(Event::kSafepoint);
  const Spot& top = late.Top();
  const double share = of.Threads(top.tally.weight);
  double longest_ns = 0;
  for (const Span& pause : of.profile.timeline.spans) {
    if (pause.IsPause() && pause.name != kExamination)
      longest_ns = std::max(longest_ns, static_cast<double>(pause.inner_ns));
  }
  // On a busy machine a thread is also late for want of a core, but then only briefly.
  constexpr double kLongerThanATimeSlice = 30e6;
  if (share < 0.01) return {};
  return {At(
      of, Event::kSafepoint, top,
      {.code = "time_to_safepoint",
       .is_problem = share >= (longest_ns >= kLongerThanATimeSlice ? 0.03 : 0.15),
       .title = Short(top.site.method) + " keeps all other threads waiting for a safepoint.",
       .evidence = {fmt::format("Before its pauses the JVM waited {} ({} of the time) for a thread "
                                "at {}. The longest wait was {}.",
                                Duration(top.tally.weight), Percent(share), PlaceAndCall(top.site),
                                Duration(longest_ns))},
       .advice = "Split the long loop or copy into parts, or start the JVM with "
                 "-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000.",
       .impact = ImpactOfStops(of, top.tally.weight),
       .figures = {{"safepoint_share", share}, {"longest_safepoint_seconds", longest_ns / 1e9}}})};
}

}  // namespace candor
