#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"

namespace candor {

std::vector<Finding> FindHotSpots(const Case& of) {
  constexpr CpuBar kProblem{0.5, 0.25};
  constexpr CpuBar kNote{0.2, 0.1};
  // Code that is as fast as the job can be done.
  const std::vector<bool> is_real_work = of.StacksWith(
      {"java/security/MessageDigest.", "javax/crypto/", "java/util/zip/",
       "java/security/Signature.", "java/util/DualPivotQuicksort.", "java/math/BigInteger."});
  // A server spends much of its time in the kernel whatever its own code does.
  const std::vector<bool> is_plumbing =
      of.StacksWith({"sun/nio/ch/", "java/net/Socket", "/LockSupport."});
  const Spread avoidable = of.SpreadOf(Event::kCpu, [&](const Sample& sample) {
    return !is_real_work[sample.stack] && !is_plumbing[sample.stack];
  });
  const double computing =
      1 - of.SpreadOf(Event::kCpu, is_plumbing).tally.weight / std::max(of.cpu.tally.weight, 1.0);
  std::vector<Finding> findings;
  for (const Spot& spot : of.cpu.spots) {
    if (is_real_work[spot.heaviest] ||
        !Clears(of, spot, CpuBar{kNote.share, of.seconds > 0 ? kNote.cores : 0}))
      continue;
    const bool is_problem =
        avoidable.Top().site.method == spot.site.method &&
        Clears(of, avoidable.Top(), CpuBar{kProblem.share * computing, kProblem.cores});
    findings.push_back(At(
        of, Event::kCpu, spot,
        {.code = "hot_spot",
         .is_problem = is_problem,
         .title = Short(spot.site.method) +
                  (is_problem ? " uses much of the CPU time." : " is a hot spot for CPU time."),
         .evidence = {fmt::format("{} takes {}, most at {}.", Short(spot.site.method),
                                  CpuText(of, spot), PlaceAndCall(spot.site))},
         .advice = "Call it less often, keep its results, or give it a better algorithm, such as a "
                   "lookup in place of a scan.",
         .impact = of.Threads(spot.tally.weight),
         .figures = CpuFigures(of, spot)}));
  }
  return findings;
}

}  // namespace candor
