#include "src/formats/text/pause_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "src/formats/numbers.h"

namespace candor {
namespace {

struct PauseSum {
  void Add(const Span& pause) {
    ++count;
    total_ns += static_cast<double>(pause.duration_ns);
    reaching_ns += static_cast<double>(std::max<int64_t>(pause.inner_ns, 0));
    longest_ns = std::max(longest_ns, static_cast<double>(pause.duration_ns));
  }

  int64_t count = 0;
  double total_ns = 0, reaching_ns = 0, longest_ns = 0;
};

}  // namespace

void WritePauses(const Profile& profile, const Page& page) {
  const std::vector<Span> pauses = profile.timeline.SpansIf(&Span::IsPause);
  if (std::ranges::all_of(pauses, &Span::IsPlainPause)) return;
  PauseSum all;
  std::map<std::string, PauseSum> by_cause;
  for (const Span& pause : pauses) {
    all.Add(pause);
    by_cause[pause.name.empty() ? "not recorded" : pause.name].Add(pause);
  }
  const auto duration_ns = static_cast<double>(profile.ledger.duration_ns);
  page.Paragraph(fmt::format(
      "Pauses: the JVM stood still for {}{}, of which {} was time to safepoint, in which it waited "
      "for threads to stop.",
      Duration(all.total_ns),
      duration_ns > 0 && profile.jvms.size() <= 2 ? " (" + Percent(all.total_ns / duration_ns) + ")"
                                                  : "",
      Duration(all.reaching_ns)));
  // Who asked for something else needs no table of what does not matter.
  constexpr double kWorthATable = 0.01;
  if (all.total_ns < kWorthATable * duration_ns) return;
  std::vector<std::pair<std::string, PauseSum>> causes(by_cause.begin(), by_cause.end());
  std::ranges::stable_sort(causes, {}, [](const auto& cause) { return -cause.second.total_ns; });
  std::vector<TableRow> rows = {
      {{"pauses", "time", "to safepoint", "longest"}, "cause", Ink::kBold}};
  for (const auto& [cause, sum] : causes)
    rows.push_back({{Count(sum.count), Duration(sum.total_ns), Duration(sum.reaching_ns),
                     Duration(sum.longest_ns)},
                    cause});
  WriteTable(rows, page);
}

}  // namespace candor
