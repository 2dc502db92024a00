#include "src/sources/wall/idle_workers.h"

#include "src/analysis/methods/activity.h"

namespace candor {

void LeaveOutIdleWorkers(Profile& profile) {
  const std::vector<bool> is_idle = AwaitsTask(profile);
  EraseSamples(profile, [&](const Sample& sample) {
    return sample.event == Event::kWall && is_idle[sample.stack];
  });
  profile.ledger.warnings.emplace_back(
      "idle_left_out",
      "idle=0 leaves out of the stacks, though not of this ledger, the wall time in which pool "
      "threads waited for a task");
}

}  // namespace candor
