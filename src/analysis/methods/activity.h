#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "src/profile/profile.h"

namespace candor {

// By stack: whether any of its frames has such a name.
std::vector<bool> StacksWith(const Profile& profile,
                             const std::function<bool(std::string_view)>& is_such);

// `pool-2-thread-7` gives `pool-2-thread-*`.
std::string PoolNameOf(std::string name);

// What threads do, as their wall samples show.

enum class Activity : uint8_t {
  kRunning,
  kBlocked,  // on a lock
  kWaiting,  // asleep, or for a condition, a future or the like
  kIo,
  kIdle,  // for a task, a connection or a selector
};
inline constexpr std::array<std::string_view, 5> kActivityNames = {"running", "blocked", "waiting",
                                                                   "I/O", "idle"};

// Both by stack. The second is true within a pool's wait for a task.
std::vector<Activity> ActivityOfStacks(const Profile& profile);
std::vector<bool> AwaitsTask(const Profile& profile);

// By sample: whether it is of a thread of the JVM's, or of Candor's, that has nothing to do.
std::vector<bool> IsIdleService(const Profile& profile, Event event);

// Threads whose names differ only in their last number, or one thread.
struct ThreadPool {
  int64_t Total() const;
  int64_t Of(Activity activity) const { return time_ns.at(static_cast<size_t>(activity)); }
  // The least share of the time in which none of them can have been idle. Zero unless they take
  // tasks.
  double SurelyAllBusy() const;

  std::string name;
  std::set<uint32_t> threads{};
  std::array<int64_t, kActivityNames.size()> time_ns{};
  int64_t longest_life_ns = 0;
  bool takes_tasks = false;
  bool is_virtual = false;
};

// The one with the most time at work first.
std::vector<ThreadPool> PoolsOf(const Profile& profile, Event event,
                                bool each_thread_alone = false);

}  // namespace candor
