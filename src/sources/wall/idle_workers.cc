#include "src/sources/wall/idle_workers.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace candor {
namespace {

std::vector<bool> IdleStacks(const Profile& profile) {
  // Whatever the package, since servers copy these classes.
  constexpr std::array<std::string_view, 4> kWaitsForTask = {
      "/ThreadPoolExecutor.getTask", "/ForkJoinPool.awaitWork",
      "/QueuedThreadPool$Runner.idleJobPoll",
      "/ReservedThreadExecutor$ReservedThread.reservedWait"};
  const auto name_of = [&](StackId stack) -> std::string_view {
    if (stack == StackTree::kEmpty) return "";
    return profile.functions[profile.frames[profile.stacks.Leaf(stack)].function].name;
  };
  std::vector<bool> is_idle(profile.stacks.Size());
  for (StackId stack = 1; stack < is_idle.size(); ++stack) {
    const StackId caller = profile.stacks.Caller(stack);
    const std::string_view name = name_of(stack);
    const bool parks_as_on_jdk11 =
        name.starts_with("java/util/concurrent/locks/LockSupport.park") &&
        name_of(caller).ends_with("/ForkJoinPool.runWorker");
    is_idle[stack] = is_idle[caller] || parks_as_on_jdk11 ||
                     std::ranges::any_of(kWaitsForTask,
                                         [&](std::string_view end) { return name.ends_with(end); });
  }
  return is_idle;
}

}  // namespace

void LeaveOutIdleWorkers(Profile& profile) {
  const std::vector<bool> is_idle = IdleStacks(profile);
  EraseSamples(profile, [&](const Sample& sample) {
    return sample.event == Event::kWall && is_idle[sample.stack];
  });
  profile.ledger.warnings.emplace_back(
      "idle_left_out",
      "idle=0 leaves out of the stacks, though not of this ledger, the wall time in which pool "
      "threads waited for a task");
}

}  // namespace candor
