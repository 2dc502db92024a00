#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "src/analysis/edit/slow_calls.h"
#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"

namespace candor {
namespace {

// The profile's samples within that method's slow calls; none if it cannot tell.
Profile WithinCallsOf(Profile profile, std::string_view method, int64_t least_ns) try {
  std::erase_if(profile.timeline.spans,
                [&](const Span& span) { return span.IsCall() && span.name != method; });
  return WithinCalls(profile, least_ns);
} catch (const std::runtime_error&) {
  return {};
}

double PausedWithin(const std::vector<Span>& calls, const std::vector<Span>& pauses) {
  double paused_ns = 0;
  for (const Span& call : calls) {
    const int64_t end_ns = call.time_ns + call.duration_ns;
    auto pause = std::ranges::lower_bound(pauses, call.time_ns, {}, &Span::time_ns);
    for (; pause != pauses.end() && pause->time_ns < end_ns; ++pause)
      paused_ns += static_cast<double>(std::min(pause->duration_ns, end_ns - pause->time_ns));
  }
  return paused_ns;
}

void AddCauseOfSlowCalls(const Case& of, const std::string& method, int64_t least_ns,
                         Finding& finding) {
  const Profile part = WithinCallsOf(of.profile, method, least_ns);
  const std::vector<Span> calls = part.timeline.SpansIf(&Span::IsCall);
  double slow_ns = 0;
  for (const Span& call : calls) slow_ns += static_cast<double>(call.duration_ns);
  const double paused_ns = PausedWithin(calls, of.profile.timeline.SpansIf(&Span::IsPause));
  if (paused_ns > 0.5 * slow_ns) {
    finding.evidence.push_back("For " + Percent(paused_ns / slow_ns, 0) +
                               " of the slow calls' time the whole JVM was paused.");
    finding.causes.emplace_back(kCollectorCause);
    return;
  }
  const Case within(part, of.own.Prefixes());
  const Event event = within.Has(Event::kWall) ? Event::kWall : Event::kCpu;
  const Spread spent = within.SpreadOf(event);
  if (spent.spots.empty()) return;
  const Spot& top = spent.Top();
  finding.title.insert(finding.title.size() - 1, ", because of " + Short(top.site.method));
  finding.evidence.push_back(fmt::format("The slow ones spend {} of their time at {}.",
                                         Percent(top.tally.weight / spent.tally.weight, 0),
                                         PlaceAndCall(top.site)));
  finding = At(within, event, top, std::move(finding));
}

}  // namespace

std::vector<Finding> FindSlowCalls(const Case& of) {
  constexpr size_t kMostFindings = 3;
  constexpr int64_t kOutlier = 10;
  const EventLedger& entry = *of.profile.ledger.Find(Event::kTrace);
  std::vector<Finding> findings;
  if (!entry.calls) return findings;
  std::vector<std::pair<const std::string*, const MethodCalls*>> methods;
  for (const auto& [name, calls] : entry.calls->by_method) methods.emplace_back(&name, &calls);
  std::ranges::stable_sort(methods, std::greater(),
                           [](const auto& one) { return one.second->lengths.Max(); });
  for (const auto& [name, calls] : methods) {
    const int64_t median_ns = calls->lengths.Quantile(0.5);
    const int64_t least_ns =
        std::max(kOutlier * std::min(median_ns, INT64_MAX / kOutlier), entry.LongestInterval());
    double count = 0;
    double slow_ns = 0;
    for (const Histogram::Bucket& bucket : calls->lengths.Buckets()) {
      if (bucket.least < least_ns) continue;
      count += bucket.count;
      slow_ns += bucket.count * static_cast<double>(bucket.least);
    }
    if (count < 3 || findings.size() == kMostFindings) continue;
    const std::string method = name->substr(0, name->find('('));
    Finding finding{
        .code = "slow_calls",
        .is_problem =
            slow_ns / count >= 30e6 && slow_ns >= 0.1 * static_cast<double>(calls->total_ns),
        .title = "A few calls of " + Short(method) + " are far slower than the rest.",
        .evidence = {fmt::format("{} of {} took {} on average, and up to {}; the median is {}.",
                                 Count(count), Counted(calls->count, "call"),
                                 Duration(slow_ns / count), Duration(calls->lengths.Max()),
                                 Duration(median_ns))},
        .advice = "Take that work off the call's path, or give it a timeout.",
        .proof = {Event::kTrace},
        .impact = of.Threads(slow_ns),
        .figures = {{"slow_calls", count}, {"slow_call_seconds", slow_ns / count / 1e9}}};
    AddCauseOfSlowCalls(of, *name, least_ns, finding);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace candor
