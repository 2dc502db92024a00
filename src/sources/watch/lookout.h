#pragma once

#include <jvmti.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include "src/jvm/agent_thread.h"
#include "src/sources/source_host.h"

namespace candor {

// Candor's thread for looking at other threads through the JVM. It runs jobs at intervals that vary
// at random, and further apart while they would take over a twenty-fifth of a core. It is made when
// it is first needed, and sleeps while no job is scheduled.
class Lookout {
 public:
  struct Job {
    // What it finds stands for the time since it last ran. It has a frame for local references.
    std::function<void(JNIEnv*, int64_t elapsed_ns)> run;
    std::atomic<int64_t> interval_ns{0};
    std::atomic<int64_t> ran_at_ns{0};
  };

  explicit Lookout(SourceHost& host) : host_(host) {}

  Job& Enlist(decltype(Job::run) run);  // before the JVM is live
  void Start(JNIEnv* jni);              // before a job is first scheduled; it may come again

  // For any thread. Zero ends it.
  void Schedule(Job& job, int64_t interval_ns);

  // These are for a Java thread, and throw if a job has been held up for seconds.
  void BetweenJobs(const std::function<void()>& action);
  void RunNow(JNIEnv* jni, Job& job);  // if it is scheduled
  void Dismiss(Job& job);              // and waits for it

  // For a thread that the JVM does not know. No answer comes during a safepoint.
  uint64_t Call();
  bool HasAnswered(uint64_t call) const { return answered_ >= call; }

  int64_t CpuTimeNs() const { return cpu_time_ns_; }

 private:
  void Run(JNIEnv* jni);
  int64_t ShortestIntervalNs() const;
  static void RunJob(JNIEnv* jni, Job& job);

  SourceHost& host_;
  std::deque<Job> jobs_;
  std::optional<AgentThread> thread_;
  std::timed_mutex running_;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t calls_ = 0;
  std::atomic<uint64_t> answered_{0};
  std::atomic<int64_t> cpu_time_ns_{0};
};

}  // namespace candor
