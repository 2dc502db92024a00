#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "src/base/descriptor.h"

namespace candor {

// Notices when threads that live only a moment come by the thousand. A perf event then costs each a
// good part of its life, and most end long before their first sample. So a new thread gets its
// event only just before that sample could be due, if it still lives. The samples fall where they
// would have.
//
// While a storm lasts, a thread named `candor-storm` sleeps on an alarm for that moment. Threads
// that start put the alarm off, so it seldom rings. The caller keeps calls apart, also that of
// `on_alarm`. It must never be destroyed.
class ThreadStorm {
 public:
  // `on_alarm` must call TakeDue.
  explicit ThreadStorm(std::function<void()> on_alarm) : on_alarm_(std::move(on_alarm)) {}

  void NoteEnd(int64_t lived_ns, int64_t now_ns);
  bool Rages(int64_t now_ns) const { return alarm_ != nullptr && now_ns < rages_until_ns_; }

  // False if the first sample, at that time or later, is too near.
  bool Postpone(pid_t tid, int64_t sample_ns, int64_t now_ns);
  void Cancel(pid_t tid, int64_t sample_ns) { waiting_.erase({sample_ns, tid}); }
  std::vector<pid_t> TakeDue(int64_t now_ns);

  void Stop();
  int64_t CpuTimeNs() const { return cpu_time_ns_; }

 private:
  struct Alarm {
    bool Set(int64_t time_ns);

    Descriptor timer;
    int64_t at_ns = INT64_MAX;
    std::atomic<bool> is_wanted{true};
  };

  void StartAlarm();
  void Sleep(Alarm& alarm);

  const std::function<void()> on_alarm_;
  std::shared_ptr<Alarm> alarm_;
  std::set<std::pair<int64_t, pid_t>> waiting_;  // by the earliest time of their first sample
  int brief_lives_ = 0;
  int64_t counted_from_ns_ = 0;
  int64_t rages_until_ns_ = 0;
  std::atomic<int64_t> cpu_time_ns_{0};
};

}  // namespace candor
