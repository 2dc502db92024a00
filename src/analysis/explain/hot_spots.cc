#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/phrases.h"

namespace candor {
namespace {

// A method that drives a database or a compiler has all the time, but in hundreds of places.
bool IsConcentrated(const Case& of, const Spot& spot) {
  constexpr size_t kFewMethods = 5;
  const Profile& profile = of.profile;
  std::map<std::string_view, double> by_leaf;
  for (const Sample& sample : profile.samples) {
    if (sample.event != Event::kCpu ||
        LeafNameOf(profile, of.own.SiteStack(sample.stack)) != spot.site.method)
      continue;
    StackId leaf = sample.stack;
    while (of.own.Of(profile.stacks.Leaf(leaf)) == Ownership::kNotJava)
      leaf = profile.stacks.Caller(leaf);
    by_leaf[LeafNameOf(profile, leaf)] += static_cast<double>(sample.weight);
  }
  std::vector<double> weights;
  weights.reserve(by_leaf.size());
  for (const auto& [leaf, weight] : by_leaf) weights.push_back(weight);
  std::ranges::sort(weights, std::greater());
  weights.resize(kFewMethods);
  return std::reduce(weights.begin(), weights.end()) >= 0.6 * spot.tally.weight;
}

}  // namespace

std::vector<Finding> FindHotSpots(const Case& of) {
  // Code that is as fast as the job can be done.
  const std::vector<bool> is_real_work = of.StacksWith(
      {"java/security/MessageDigest.", "javax/crypto/", "java/util/zip/",
       "java/security/Signature.", "java/util/DualPivotQuicksort.", "java/math/BigInteger."});
  // A server spends much of its time in the kernel whatever its own code does.
  const std::vector<bool> is_plumbing =
      of.StacksWith({"sun/nio/ch/", "java/net/Socket", "/LockSupport."});
  const double computing =
      1 - of.SpreadOf(Event::kCpu, is_plumbing).tally.weight / std::max(of.cpu.tally.weight, 1.0);
  const Spread avoidable = of.SpreadOf(Event::kCpu, [&](const Sample& sample) {
    return !is_real_work[sample.stack] && !is_plumbing[sample.stack];
  });
  std::vector<Finding> findings;
  for (const Spot& spot : avoidable.spots) {
    if (!Clears(of, spot, CpuBar{0.2, of.seconds > 0 ? 0.1 : 0})) continue;
    const bool is_concentrated = IsConcentrated(of, spot);
    const bool is_problem = is_concentrated && Clears(of, spot, CpuBar{0.5 * computing, 0.25});
    const std::string who = Short(spot.site.method);
    findings.push_back(At(
        of, Event::kCpu, spot,
        {.code = "hot_spot",
         .is_problem = is_problem,
         .title = who + (is_problem ? " uses much of the CPU time."
                         : is_concentrated
                             ? " is a hot spot for CPU time."
                             : " calls a library that takes much of the CPU time, in many places."),
         .evidence = {fmt::format("{} takes {}, hottest at {}.", who, CpuText(of, spot),
                                  PlaceAndCall(spot.site))},
         .advice = is_concentrated
                       ? "Call it less often, keep its results, or give it a better algorithm, "
                         "such as a lookup in place of a scan."
                       : "Ask less of the library, or look into it with report --libraries.",
         .impact = of.Threads(spot.tally.weight),
         .figures = CpuFigures(of, spot)}));
  }
  return findings;
}

}  // namespace candor
