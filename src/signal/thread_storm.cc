#include "src/signal/thread_storm.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>

#include <cerrno>
#include <system_error>
#include <thread>

#include "src/base/clock.h"
#include "src/base/seccomp.h"

namespace candor {
namespace {

// A storm is so many brief lives within that time, which is a thousand a second.
constexpr int kBriefLives = 32;
constexpr int64_t kCountForNs = 32'000'000;
constexpr int64_t kBriefNs = 1'000'000;
constexpr int64_t kOutlastsNs = 250'000'000;

// For the alarm's thread to wake and make the event.
constexpr int64_t kLeadNs = 300'000;

}  // namespace

bool ThreadStorm::Alarm::Set(int64_t time_ns) {
  constexpr int64_t kSecond = 1'000'000'000;
  const itimerspec when{{}, {time_ns / kSecond, time_ns % kSecond}};
  at_ns = time_ns;
  return timerfd_settime(timer.Get(), TFD_TIMER_ABSTIME, &when, nullptr) == 0;
}

void ThreadStorm::NoteEnd(int64_t lived_ns, int64_t now_ns) {
  if (lived_ns > kBriefNs || ++brief_lives_ < kBriefLives) return;
  brief_lives_ = 0;
  if (now_ns - std::exchange(counted_from_ns_, now_ns) > kCountForNs) return;
  const bool is_new = now_ns >= std::exchange(rages_until_ns_, now_ns + kOutlastsNs);
  if (is_new && alarm_ == nullptr) StartAlarm();
}

void ThreadStorm::StartAlarm() {
  if (TryOut({{SYS_timerfd_create, {-1}}, {SYS_timerfd_settime, {-1}}}) != Verdict::kHarmless)
    return;
  const auto alarm = std::make_shared<Alarm>();
  alarm->timer = Descriptor(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC));
  if (!alarm->Set(rages_until_ns_)) return;
  try {
    // Nobody could wait for its end, as it needs the caller's lock.
    std::thread([this, alarm] { Sleep(*alarm); }).detach();
    alarm_ = alarm;
  } catch (const std::system_error&) {
    // Every thread then gets its event at once.
  }
}

void ThreadStorm::Sleep(Alarm& alarm) {
  pthread_setname_np(pthread_self(), "candor-storm");
  for (int64_t counted_ns = 0; alarm.is_wanted;) {
    uint64_t rings = 0;
    if (read(alarm.timer.Get(), &rings, sizeof(rings)) < 0 && errno != EINTR) return;
    try {
      if (alarm.is_wanted) on_alarm_();
    } catch (const std::bad_alloc&) {
      // The next scan of all threads arms those that were missed.
    }
    const int64_t cpu_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
    cpu_time_ns_ += cpu_ns - std::exchange(counted_ns, cpu_ns);
  }
}

bool ThreadStorm::Postpone(pid_t tid, int64_t sample_ns, int64_t now_ns) {
  if (sample_ns - now_ns < 3 * kLeadNs / 2) return false;
  waiting_.emplace(sample_ns, tid);
  // Setting it costs microseconds, so one that is early stays until it is about to ring.
  const int64_t due_ns = waiting_.begin()->first - kLeadNs;
  const bool stays =
      alarm_->at_ns == due_ns || (alarm_->at_ns < due_ns && alarm_->at_ns > now_ns + 2 * kLeadNs);
  if (stays || alarm_->Set(due_ns)) return true;
  Cancel(tid, sample_ns);
  return false;
}

std::vector<pid_t> ThreadStorm::TakeDue(int64_t now_ns) {
  std::vector<pid_t> due;
  while (!waiting_.empty() && waiting_.begin()->first - kLeadNs <= now_ns)
    due.push_back(waiting_.extract(waiting_.begin()).value().second);
  if (waiting_.empty() && !Rages(now_ns)) {
    Stop();
  } else if (alarm_ != nullptr) {
    alarm_->Set(waiting_.empty() ? rages_until_ns_ : waiting_.begin()->first - kLeadNs);
  }
  return due;
}

void ThreadStorm::Stop() {
  rages_until_ns_ = 0;
  if (const std::shared_ptr<Alarm> alarm = std::exchange(alarm_, nullptr)) {
    alarm->is_wanted = false;
    alarm->Set(1);
  }
}

}  // namespace candor
