#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/growth.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"
#include "src/profile/markers.h"

namespace candor {
namespace {

struct Growing {
  const Holdings::Site& site;
  double rise;  // in bytes a second
  Spot spot;
};

// A leak keeps even its oldest objects; a cache that turns over has lost them.
bool KeepsItsOldest(const Holdings& holdings, const Holdings::Site& site, double rise) {
  const double per_part = rise * static_cast<double>(holdings.span_ns) / 1e9 / Holdings::kParts;
  return static_cast<double>(site.by_birth[0]) + static_cast<double>(site.by_birth[1]) >=
         0.8 * per_part;
}

std::vector<Growing> GrowingSites(const Case& of, Event gauge) {
  constexpr int64_t kFewestSamples = 10;
  constexpr int64_t kShortestSpanNs = 4'000'000'000;
  const std::optional<Holdings>& holdings = of.profile.ledger.Find(gauge)->holdings;
  std::vector<Growing> growing;
  if (!holdings || holdings->span_ns < kShortestSpanNs) return growing;
  for (const Holdings::Site& site : holdings->sites) {
    const double rise = holdings->GrowthOf(site);
    if (site.samples < kFewestSamples || rise <= 0 || !KeepsItsOldest(*holdings, site, rise))
      continue;
    const std::string method = site.place.substr(0, site.place.rfind(':'));
    const std::vector<bool> is_there =
        StacksWith(of.profile, [&](std::string_view name) { return name == method; });
    const Spread spread = of.SpreadOf(gauge, [&](const Sample& sample) {
      return is_there[sample.stack] && of.SubjectOf(sample.stack) == site.subject;
    });
    if (!spread.spots.empty()) growing.push_back({site, rise, spread.Top()});
  }
  return growing;
}

double TotalRise(const std::vector<Growing>& sites) {
  return std::transform_reduce(sites.begin(), sites.end(), 0.0, std::plus(),
                               [](const Growing& one) { return one.rise; });
}

std::string RiseText(const Growing& one) {
  return fmt::format("{}/s (±{})", BytesText(one.rise),
                     Percent(kZ95 / std::sqrt(static_cast<double>(one.site.samples)), 0));
}

// Whether the method was seen to take things out as well as to put them in.
bool Evicts(const Case& of, const Spot& spot) {
  const std::vector<bool> is_there =
      StacksWith(of.profile, [&](std::string_view name) { return name == spot.site.method; });
  const std::vector<bool> removes =
      of.StacksWith({"HashMap.removeNode$", "/caffeine/cache/", "/common/cache/", "/ehcache/",
                     ".removeEldestEntry$", "java.lang.ref.SoftReference$"});
  return std::ranges::any_of(of.profile.samples, [&](const Sample& sample) {
    return is_there[sample.stack] && removes[sample.stack];
  });
}

// The least that was in use in the last quarter of the recording.
std::optional<int64_t> HeapFloor(const Case& of) {
  const Vitals::Series& used = of.Series("heap_used");
  if (used.empty()) return std::nullopt;
  return std::ranges::min(std::span(used).subspan(used.size() * 3 / 4), {}, &Vitals::Point::value)
      .value;
}

}  // namespace

std::vector<Finding> FindHeapLeaks(const Case& of) {
  const std::vector<Growing> sites = GrowingSites(of, Event::kLive);
  const int64_t limit = of.profile.ledger.vitals.Last("heap_limit").value_or(0);
  const Deadline deadline = DeadlineOf(HeapFloor(of), limit, TotalRise(sites));
  std::vector<Finding> findings;
  for (const Growing& one : sites) {
    if (one.rise < 0.15 * TotalRise(sites)) continue;
    const bool is_proved = of.profile.ledger.Find(Event::kLive)->holdings->HasProvedGrowth();
    const bool is_cache = Evicts(of, one.spot);
    const std::string who = Short(one.spot.site.method);
    Finding finding{
        .code = "heap_leak",
        .is_problem = is_proved && !is_cache,
        .title = is_cache    ? who + " fills a cache whose entries outlast this recording."
                 : is_proved ? "The heap leaks: what " + who + " allocates is never released."
                             : "The heap may leak what " + who + " allocates.",
        .evidence = {fmt::format("{} from {} grows by {}, and the oldest are still there.",
                                 one.site.subject, PlaceAndCall(one.spot.site), RiseText(one))},
        .advice = !is_proved ? "No collection of the whole heap has examined them, so they may be "
                               "garbage. Explain with --holders to be sure."
                  : one.site.holder.empty()
                      ? "Remove them when they are done with, or bound their collection; --holders "
                        "names it. A cache that turns over more slowly than this recording looks "
                        "the same."
                      : "Remove them when they are done with, or bound that collection.",
        .figures = {{"leaked_bytes_per_second", one.rise}},
        .causes = {"a full heap", kCollectorCause}};
    if (!one.site.holder.empty())
      finding.evidence.push_back("They are held by " + one.site.holder + ".");
    if (finding.is_problem) {
      deadline.AddTo(finding, "the heap's limit of " + BytesText(limit));
    } else {
      finding.causes.clear();
    }
    findings.push_back(At(of, Event::kLive, one.spot, std::move(finding)));
  }
  return findings;
}

std::vector<Finding> FindNativeLeaks(const Case& of) {
  const std::vector<Growing> sites = GrowingSites(of, Event::kNativeLive);
  const Vitals& vitals = of.profile.ledger.vitals;
  const int64_t container = of.profile.jvms.back().memory_limit_bytes;
  const int64_t limit = container > 0 ? container : vitals.Last("machine_memory").value_or(0);
  const Deadline deadline = DeadlineOf(vitals.Last("resident"), limit, TotalRise(sites));
  std::vector<Finding> findings;
  for (const Growing& one : sites) {
    if (one.rise < 0.15 * TotalRise(sites)) continue;
    Finding finding{
        .code = "native_leak",
        .is_problem = true,
        .title = "Native memory leaks: what " + Short(one.spot.site.method) +
                 " allocates outside the heap is not freed.",
        .evidence = {fmt::format("Native memory from {} grows by {}.", PlaceAndCall(one.spot.site),
                                 RiseText(one))},
        .advice =
            "Call end(), close() or free on it, as with try-with-resources, or reuse one. A "
            "garbage collection may come too late, or never.",
        .figures = {{"leaked_bytes_per_second", one.rise}}};
    deadline.AddTo(finding,
                   (container > 0 ? "the container's limit of " : "the machine's memory of ") +
                       BytesText(limit));
    findings.push_back(At(of, Event::kNativeLive, one.spot, std::move(finding)));
  }
  return findings;
}

}  // namespace candor
