#include "src/analysis/methods/activity.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "src/analysis/methods/names.h"
#include "src/analysis/methods/user_code.h"
#include "src/profile/thread_groups.h"

namespace candor {
namespace {

bool EndsAsAny(std::string_view name, std::initializer_list<std::string_view> ends) {
  return std::ranges::any_of(ends, [&](std::string_view end) { return name.ends_with(end); });
}

bool BeginsAsAny(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

bool AwaitsWork(std::string_view name) {
  return EndsAsAny(name, {"SelectorImpl.lockAndDoSelect", "/ServerSocket.accept",
                          "/ServerSocketChannelImpl.accept", "/TimerThread.mainLoop",
                          "/Native.epollWait", "/EPoll.wait"});
}

bool DoesIo(std::string_view name) {
  return BeginsAsAny(name, {"sun/nio/ch/", "sun/nio/fs/", "java/net/Socket", "java/net/Plain",
                            "java/net/Inet", "java/io/File", "java/io/RandomAccessFile",
                            "java/io/UnixFileSystem", "java/nio/Mapped"});
}

bool TakesLock(std::string_view name) {
  return name.starts_with("java/util/concurrent/locks/")
             ? EndsAsAny(name, {".lock", ".lockInterruptibly", ".tryLock", "Lock.readLock",
                                "Lock.writeLock"})
             : BeginsAsAny(name, {"java/util/concurrent/Semaphore."});
}

// Whatever the package, since servers copy these classes.
bool RunsTasks(std::string_view name) {
  return EndsAsAny(name, {"/ThreadPoolExecutor.runWorker", "/ForkJoinPool.runWorker",
                          "/QueuedThreadPool$Runner.run"});
}

bool IsServiceThread(std::string_view name, bool has_virtual) {
  return BeginsAsAny(name, {"Reference Handler", "Finalizer",      "Signal Dispatcher",
                            "Common-Cleaner",    "Cleaner-",       "Notification Thread",
                            "Attach Listener",   "DestroyJavaVM",  "candor-",
                            "process reaper",    "VirtualThread-", "Read-Poller",
                            "Write-Poller",      "Read-Updater",   "Write-Updater",
                            "MasterPoller",      "Master-Poller",  "SubPoller",
                            "Sub-Poller",        "JFR ",           "Surrogate Locker"}) ||
         (has_virtual && name.starts_with("ForkJoinPool-1-"));
}

}  // namespace

std::vector<bool> StacksWith(const Profile& profile,
                             const std::function<bool(std::string_view)>& is_such) {
  std::vector<bool> by_function;
  by_function.reserve(profile.functions.size());
  for (const Function& function : profile.functions) by_function.push_back(is_such(function.name));
  std::vector<bool> has(profile.stacks.Size());
  for (StackId stack = 1; stack < has.size(); ++stack)
    has[stack] = has[profile.stacks.Caller(stack)] ||
                 by_function[profile.frames[profile.stacks.Leaf(stack)].function];
  return has;
}

std::string PoolNameOf(std::string name) {
  constexpr std::string_view kDigits = "0123456789";
  const size_t last = name.find_last_of(kDigits);
  if (last == std::string::npos) return name;
  const size_t first = name.find_last_not_of(kDigits, last) + 1;
  return name.replace(first, last + 1 - first, "*");
}

std::vector<bool> AwaitsTask(const Profile& profile) {
  std::vector<bool> is_idle = StacksWith(profile, [](std::string_view name) {
    return EndsAsAny(name, {"/ThreadPoolExecutor.getTask", "/ForkJoinPool.awaitWork",
                            "/QueuedThreadPool$Runner.idleJobPoll",
                            "/ReservedThreadExecutor$ReservedThread.reservedWait"});
  });
  for (StackId stack = 1; stack < is_idle.size(); ++stack) {
    const StackId caller = profile.stacks.Caller(stack);
    const bool parks_as_on_jdk11 =
        LeafNameOf(profile, stack).starts_with("java/util/concurrent/locks/LockSupport.park") &&
        LeafNameOf(profile, caller).ends_with("/ForkJoinPool.runWorker");
    is_idle[stack] = is_idle[stack] || is_idle[caller] || parks_as_on_jdk11;
  }
  return is_idle;
}

std::vector<Activity> ActivityOfStacks(const Profile& profile) {
  const std::vector<bool> awaits_task = AwaitsTask(profile);
  const std::vector<bool> awaits_work = StacksWith(profile, AwaitsWork);
  const std::vector<bool> does_io = StacksWith(profile, DoesIo);
  const std::vector<bool> takes_lock = StacksWith(profile, TakesLock);
  std::vector<Activity> activities(profile.stacks.Size(), Activity::kIdle);
  for (StackId stack = 1; stack < activities.size(); ++stack) {
    const std::string_view leaf = LeafNameOf(profile, stack);
    activities[stack] = leaf == "[blocked]"                        ? Activity::kBlocked
                        : leaf != "[waiting]"                      ? Activity::kRunning
                        : awaits_task[stack] || awaits_work[stack] ? Activity::kIdle
                        : takes_lock[stack]                        ? Activity::kBlocked
                        : does_io[stack]                           ? Activity::kIo
                                                                   : Activity::kWaiting;
  }
  return activities;
}

std::vector<bool> IsIdleService(const Profile& profile, Event event) {
  const std::vector<bool> has_user_code = StacksWith(profile, [](std::string_view name) {
    return IsJavaMethod(name, FrameKind::kJava) && !IsStandardLibrary(name);
  });
  const std::vector<bool> is_virtual = StacksWith(
      profile, [](std::string_view name) { return name == "jdk/internal/vm/Continuation.enter"; });
  const bool has_virtual = std::ranges::count(is_virtual, true) > 0;
  std::vector<bool> is_idle;
  is_idle.reserve(profile.samples.size());
  for (const Sample& sample : profile.samples) {
    const std::string& thread = profile.threads[sample.thread].name;
    is_idle.push_back(
        sample.event == event && !has_user_code[sample.stack] &&
        IsServiceThread(thread, has_virtual) &&
        (sample.stack == StackTree::kEmpty || LeafNameOf(profile, sample.stack) == "[waiting]"));
  }
  return is_idle;
}

int64_t ThreadPool::Total() const { return std::reduce(time_ns.begin(), time_ns.end()); }

double ThreadPool::SurelyAllBusy() const {
  if (!takes_tasks || longest_life_ns <= 0) return 0;
  return std::max(
      0.0, 1 - static_cast<double>(Of(Activity::kIdle)) / static_cast<double>(longest_life_ns));
}

std::vector<ThreadPool> PoolsOf(const Profile& profile, Event event, bool each_thread_alone) {
  const std::vector<Activity> activities = ActivityOfStacks(profile);
  const std::vector<bool> runs_tasks = StacksWith(profile, RunsTasks);
  std::map<std::pair<std::string, uint32_t>, ThreadPool> by_name;
  std::vector<ThreadPool*> by_thread(profile.threads.size());
  std::vector<int64_t> lives_ns(profile.threads.size());
  for (const Sample& sample : profile.samples) {
    if (sample.event != event) continue;
    const Thread& thread = profile.threads[sample.thread];
    ThreadPool*& pool = by_thread[sample.thread];
    if (pool == nullptr) {
      const bool is_alone = each_thread_alone || IsGroup(thread.tid);
      pool = &by_name[is_alone ? std::pair(thread.name, sample.thread + 1)
                               : std::pair(PoolNameOf(thread.name), 0U)];
      pool->name = pool->threads.empty() ? thread.name : PoolNameOf(thread.name);
      pool->threads.insert(sample.thread);
      pool->is_virtual = IsGroup(thread.tid);
    }
    pool->time_ns.at(static_cast<size_t>(activities[sample.stack])) += sample.weight;
    pool->takes_tasks |= runs_tasks[sample.stack];
    pool->longest_life_ns =
        std::max(pool->longest_life_ns, lives_ns[sample.thread] += sample.weight);
  }
  std::vector<ThreadPool> pools;
  pools.reserve(by_name.size());
  for (auto& [name, pool] : by_name) {
    // After a filter, or without the idle samples, what is left says nothing of the whole time.
    const double whole_ns =
        static_cast<double>(profile.ledger.duration_ns) * static_cast<double>(pool.threads.size());
    pool.takes_tasks = pool.takes_tasks && static_cast<double>(pool.Total()) >= 0.75 * whole_ns;
    pools.push_back(std::move(pool));
  }
  std::ranges::stable_sort(
      pools, {}, [](const ThreadPool& pool) { return pool.Of(Activity::kIdle) - pool.Total(); });
  return pools;
}

}  // namespace candor
