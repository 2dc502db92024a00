#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"

namespace candor {

std::vector<Finding> FindThrottling(const Case& of) {
  const auto rise = [&](std::string_view name) {
    const Vitals::Series& points = of.Series(name);
    return points.empty() ? 0
                          : static_cast<double>(points.back().value) -
                                static_cast<double>(points.front().value);
  };
  const double periods = rise("cpu_periods");
  const double share = periods >= 10 ? rise("cpu_periods_throttled") / periods : 0;
  if (share < 0.05) return {};
  const double limit = static_cast<double>(of.profile.jvms.back().cpu_limit_millicores) / 1000;
  return {{.code = "cpu_throttling",
           .is_problem = share >= 0.25,
           .title = "The container's CPU limit keeps stopping the program.",
           .evidence = {fmt::format(
               "The kernel throttled it in {} of {} periods, at a limit of {:g} cores.",
               Percent(share, 0), Count(periods), limit)},
           .advice = "Raise the limit, or use less CPU time or fewer threads at once.",
           .impact = share * std::max(4.0, limit),
           .figures = {{"throttled_share", share}}}};
}

std::vector<Finding> FindMemoryNearLimit(const Case& of) {
  const Vitals& vitals = of.profile.ledger.vitals;
  const auto limit = static_cast<double>(of.profile.jvms.back().memory_limit_bytes);
  // The kernel can take back the pages of mapped files.
  const double used = static_cast<double>(vitals.Last("resident").value_or(0)) -
                      static_cast<double>(vitals.Last("resident_files").value_or(0));
  if (limit <= 0 || used < 0.8 * limit) return {};
  return {
      {.code = "memory_near_limit",
       .is_problem = used >= 0.9 * limit,
       .title = "The process is near its container's memory limit, at which the kernel kills it.",
       .evidence = {fmt::format("It uses {} of {}, and its heap may grow to {}.", BytesText(used),
                                BytesText(limit),
                                BytesText(vitals.Last("heap_limit").value_or(0)))},
       .advice = "Raise the limit, or lower -Xmx.",
       .proof = {Event::kNativeLive},
       .impact = 4,
       .figures = {{"memory_limit_share", used / limit}}}};
}

}  // namespace candor
