#include "src/sources/watch/lookout.h"

#include <algorithm>
#include <chrono>
#include <random>
#include <stdexcept>

#include "src/base/clock.h"
#include "src/jvm/owners.h"

namespace candor {

Lookout::Job& Lookout::Enlist(decltype(Job::run) run) {
  Job& job = jobs_.emplace_back();
  job.run = std::move(run);
  return job;
}

void Lookout::Start(JNIEnv* jni) {
  if (!thread_)
    thread_.emplace(host_.Traits().Jvmti(), jni, "candor-lookout",
                    [this](JNIEnv* own) { Run(own); });
}

void Lookout::Schedule(Job& job, int64_t interval_ns) {
  constexpr int64_t kShortestNs = 1'000'000;
  const std::lock_guard lock(mutex_);
  if (job.interval_ns == 0) job.ran_at_ns = NowNs();
  job.interval_ns = interval_ns == 0 ? 0 : std::max(interval_ns, kShortestNs);
  changed_.notify_one();
}

void Lookout::BetweenJobs(const std::function<void()>& action) {
  const std::unique_lock lock(running_, std::chrono::seconds(5));
  if (!lock) throw std::runtime_error("the thread candor-lookout is held up");
  action();
}

void Lookout::RunNow(JNIEnv* jni, Job& job) {
  if (job.interval_ns != 0) BetweenJobs([&] { RunJob(jni, job); });
}

void Lookout::Dismiss(Job& job) {
  if (job.interval_ns.exchange(0) != 0) BetweenJobs([] {});
}

uint64_t Lookout::Call() {
  const std::lock_guard lock(mutex_);
  changed_.notify_one();
  return ++calls_;
}

void Lookout::RunJob(JNIEnv* jni, Job& job) {
  LocalFrame frame(jni);
  constexpr size_t kMostReferences = 16384;
  frame.Expect(kMostReferences);
  const int64_t now_ns = NowNs();
  job.run(jni, now_ns - job.ran_at_ns.exchange(now_ns));
}

int64_t Lookout::ShortestIntervalNs() const {
  int64_t shortest_ns = INT64_MAX;
  for (const Job& job : jobs_) {
    if (const int64_t interval_ns = job.interval_ns)
      shortest_ns = std::min(shortest_ns, interval_ns);
  }
  return shortest_ns;
}

void Lookout::Run(JNIEnv* jni) {
  constexpr int64_t kRestForEachNsSpent = 24;
  std::minstd_rand dice(NowNs());
  int64_t usual_cost_ns = 0;
  int64_t round_at_ns = 0;
  double chance = 1;
  std::unique_lock lock(mutex_);
  while (true) {
    if (const uint64_t call = calls_; call > answered_) {
      lock.unlock();
      jni->ExceptionClear();  // any call that enters the JVM
      answered_ = call;
      lock.lock();
      continue;
    }
    const int64_t shortest_ns = ShortestIntervalNs();
    if (shortest_ns == INT64_MAX) {
      changed_.wait(lock);
      round_at_ns = NowNs();
      continue;
    }
    const auto period_ns =
        static_cast<double>(std::max(shortest_ns, usual_cost_ns * kRestForEachNsSpent));
    if (const int64_t left_ns = round_at_ns + std::llround(period_ns * chance) - NowNs();
        left_ns > 0) {
      changed_.wait_for(lock, std::chrono::nanoseconds(left_ns));
      continue;
    }
    lock.unlock();
    round_at_ns = NowNs();
    chance = std::uniform_real_distribution(0.75, 1.25)(dice);
    for (Job& job : jobs_) {
      const std::lock_guard running(running_);
      const int64_t interval_ns = job.interval_ns;
      if (interval_ns != 0 && round_at_ns - job.ran_at_ns >= interval_ns - shortest_ns / 2)
        host_.Own().Guard([&] { RunJob(jni, job); });
    }
    const int64_t cpu_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
    // One costly round, as while classes load, is no reason to look away for long.
    const int64_t cost_ns = std::min(cpu_ns - cpu_time_ns_.exchange(cpu_ns),
                                     2 * usual_cost_ns + shortest_ns / kRestForEachNsSpent);
    usual_cost_ns += (cost_ns - usual_cost_ns) / 8;
    lock.lock();
  }
}

}  // namespace candor
