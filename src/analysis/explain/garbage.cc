#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/pause_sums.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"

namespace candor {
namespace {

constexpr double kMebibyte = 1 << 20;

struct GarbageKind {
  const char* code;
  const char* title;
  const char* advice;
  double least_rate;  // from which a hot method's garbage is a problem without the collector's cost
};

constexpr GarbageKind kBoxes{"boxing", " boxes numbers in a hot loop.",
                             "Use primitives, primitive arrays or primitive streams on this path.",
                             100 * kMebibyte};
constexpr GarbageKind kStrings{
    "string_building", " copies ever longer strings, as += does in a loop.",
    "Append to one StringBuilder, and make the string at the end.", 100 * kMebibyte};
constexpr GarbageKind kAnyGarbage{"garbage",
                                  " allocates so much that it keeps the garbage collector busy.",
                                  "Reuse or size its buffers, or avoid the copy.", 700 * kMebibyte};

const GarbageKind& KindOfGarbage(const Case& of, const Spot& spot) {
  const auto part = [&](const Case::Choice& chooses) {
    return of.SpreadOf(Event::kAlloc, [&](const Sample& sample) {
      return chooses(sample) &&
             LeafNameOf(of.profile, of.own.SiteStack(sample.stack)) == spot.site.method;
    });
  };
  const Load boxes = part([&](const Sample& sample) {
    return Matches(of.SubjectOf(sample.stack),
                   {"java.lang.Integer$", "java.lang.Long$", "java.lang.Double$",
                    "java.lang.Float$", "java.lang.Short$"});
  });
  if (boxes.tally.weight >= 0.4 * spot.tally.weight) return kBoxes;
  const std::vector<bool> joins =
      of.StacksWith({"java/lang/StringConcatHelper.", "java/lang/String.concat$",
                     "java/lang/StringBuilder.toString$", "java/lang/StringBuilder.append$",
                     "Unsafe.allocateUninitializedArray"});
  const Load strings = part([&](const Sample& sample) { return joins[sample.stack]; });
  constexpr double kLongString = 400;
  const bool are_long = strings.things > 0 && strings.tally.weight / strings.things >= kLongString;
  return are_long && strings.tally.weight >= 0.6 * spot.tally.weight ? kStrings : kAnyGarbage;
}

}  // namespace

std::vector<Finding> FindGarbage(const Case& of) {
  const Spread all = of.SpreadOf(Event::kAlloc);
  const Stops stops = CollectionsOf(of);
  const double collector_cores = of.Threads(of.JvmCpuNs(JvmWork::kCollecting));
  const bool drives_collector =
      of.Threads(stops.total_ns) >= 0.05 ||
      collector_cores >= std::max(0.15, 0.15 * of.Threads(of.cpu.tally.weight));
  std::vector<Finding> findings;
  for (const Spot& spot : all.spots) {
    if (spot.Surely() < 0.3 * all.tally.weight || of.Rate(spot.Surely()) < 50 * kMebibyte) continue;
    const GarbageKind& kind = KindOfGarbage(of, spot);
    const auto hot = std::ranges::find(of.cpu.spots, spot.site.method,
                                       [](const Spot& one) { return one.site.method; });
    const bool is_hot = hot != of.cpu.spots.end() && Clears(of, *hot, CpuBar{0.25, 0.15});
    const bool is_problem =
        drives_collector || (is_hot && of.Rate(spot.Surely()) >= kind.least_rate);
    const double rate = of.Rate(spot.tally.weight);
    if (!is_problem && rate < kind.least_rate / 2) continue;
    Finding finding{
        .code = kind.code,
        .is_problem = is_problem,
        .title = Short(spot.site.method) + (&kind == &kAnyGarbage && !drives_collector
                                                ? " makes much of the garbage."
                                                : kind.title),
        .evidence = {fmt::format("{} allocates {}/s{}, {} of all allocation, such as {} at {}.",
                                 Short(spot.site.method), BytesText(rate), MarginOf(spot.tally),
                                 Percent(spot.tally.weight / all.tally.weight, 0),
                                 of.SubjectOf(spot.heaviest), PlaceAndCall(spot.site))},
        .advice = kind.advice,
        .impact = (collector_cores + ImpactOfStops(of, stops.total_ns)) * spot.tally.weight /
                      all.tally.weight +
                  (is_hot ? of.Threads(hot->tally.weight) : 0),
        .figures = {{"allocated_bytes_per_second", rate}, {"collector_cores", collector_cores}}};
    if (drives_collector) {
      if (stops.count > 0) finding.evidence.push_back(StopsText(of, stops));
      if (collector_cores >= 0.01)
        finding.evidence.push_back("The collector used " + Fixed(collector_cores, 2) + " cores.");
      finding.causes.emplace_back(kCollectorCause);
    }
    findings.push_back(At(of, Event::kAlloc, spot, std::move(finding)));
  }
  return findings;
}

}  // namespace candor
