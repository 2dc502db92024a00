#include "src/formats/text/pool_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/methods/activity.h"
#include "src/formats/numbers.h"
#include "src/formats/safe_text.h"

namespace candor {

void WritePools(const Profile& profile, Event event, const ReportOptions& options,
                const Page& page) {
  constexpr size_t kPoolRows = 10;
  constexpr double kWorthSaying = 0.5;
  const bool by_thread = options.by == ReportOptions::By::kThread;
  const std::vector<ThreadPool> pools = PoolsOf(profile, event, by_thread);
  // Collapsed stacks may name no thread.
  if (std::ranges::all_of(pools, &std::string::empty, &ThreadPool::name)) return;
  const size_t most = by_thread ? options.rows : kPoolRows;

  std::vector<TableRow> rows = {{{"time"}, by_thread ? "thread" : "pool or thread", Ink::kBold}};
  rows[0].figures.insert(rows[0].figures.end(), kActivityNames.begin(), kActivityNames.end());
  for (const ThreadPool& pool : pools) {
    if (most != 0 && rows.size() > most) {
      rows.push_back({{}, "(" + Count(pools.size() - most) + " more)", Ink::kFaint});
      break;
    }
    const auto total = static_cast<double>(std::max<int64_t>(pool.Total(), 1));
    TableRow& row = rows.emplace_back(TableRow{{Duration(total)}, pool.name});
    for (const int64_t time_ns : pool.time_ns)
      row.figures.push_back(Percent(static_cast<double>(time_ns) / total, 0));
    if (pool.threads.size() > 1) row.name += " (" + Counted(pool.threads.size(), "thread") + ")";
    if (pool.is_virtual) row.name += " (not mounted)";
  }
  page.Line("");
  WriteTable(rows, page);
  for (const ThreadPool& pool : pools) {
    if (by_thread || pool.SurelyAllBusy() < kWorthSaying) continue;
    page.Paragraph(fmt::format("{} of {} {} busy for at least {} of the time.",
                               pool.threads.size() == 1
                                   ? "The one worker"
                                   : "All " + Counted(pool.threads.size(), "worker"),
                               SafeText(pool.name), pool.threads.size() == 1 ? "was" : "were",
                               Percent(pool.SurelyAllBusy(), 0)));
  }
}

}  // namespace candor
