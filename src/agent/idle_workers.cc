#include "src/agent/idle_workers.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace candor {

void LeaveOutIdleWorkers(Profile& profile) {
  // Whatever the package, since servers copy these classes.
  constexpr std::array<std::string_view, 4> kWaitsForTask = {
      "/ThreadPoolExecutor.getTask", "/ForkJoinPool.awaitWork",
      "/QueuedThreadPool$Runner.idleJobPoll",
      "/ReservedThreadExecutor$ReservedThread.reservedWait"};
  std::vector<bool> is_idle(profile.stacks.Size());
  for (StackId stack = 1; stack < is_idle.size(); ++stack) {
    const std::string& name =
        profile.functions[profile.frames[profile.stacks.Leaf(stack)].function].name;
    is_idle[stack] = is_idle[profile.stacks.Caller(stack)] ||
                     std::ranges::any_of(kWaitsForTask,
                                         [&](std::string_view end) { return name.ends_with(end); });
  }
  int64_t left_out_ns = 0;
  std::erase_if(profile.samples, [&](const Sample& sample) {
    const bool goes = sample.event == Event::kWall && is_idle[sample.stack];
    if (goes) left_out_ns += sample.weight;
    return goes;
  });
  profile.ledger.warnings.push_back(
      "idle=0 leaves " + std::to_string(left_out_ns / 1'000'000) +
      " ms of wall time out of the stacks, in which pool threads waited for a task");
}

}  // namespace candor
