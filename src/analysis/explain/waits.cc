#include "src/analysis/explain/waits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"

namespace candor {

double ShareOfWork(const Case& of, const Load& waits) {
  return waits.tally.weight / std::max({of.WorkingNs(waits.threads), waits.tally.weight, 1.0});
}

bool Clears(const Case& of, const Load& waits, WaitBar bar) {
  return of.Threads(waits.Surely()) >= bar.threads && ShareOfWork(of, waits) >= bar.share;
}

std::string LossText(const Case& of, const Load& waits) {
  return fmt::format("{} lost {}, {} of {} {}time,", ThreadsText(of, waits), TimeText(waits),
                     Percent(ShareOfWork(of, waits), 0),
                     ThreadsText(of, waits) == "1 thread" ? "its" : "their",
                     of.Has(Event::kWall) ? "working " : "");
}

std::map<std::string, double> WaitFigures(const Case& of, const Load& waits) {
  return {{"waited_seconds", waits.tally.weight / 1e9},
          {"waited_seconds_margin", kZ95 * std::sqrt(waits.tally.sampling_variance) / 1e9},
          {"waited_share", ShareOfWork(of, waits)}};
}

}  // namespace candor
