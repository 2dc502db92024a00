#include "src/signal/wall_sampler.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "src/record/clock.h"

namespace candor {
namespace {

// Even asking whether a thread has run takes a system call. Among many threads, one that has long
// been idle is asked only at some ticks, and counts as idle in between.
constexpr size_t kIdleLooksPerTick = 256;
constexpr size_t kMostTicksPerLook = 8;
constexpr int kLongIdleTicks = 8;

}  // namespace

void WallSampler::Start(int64_t interval_ns, int depth) {
  const std::lock_guard lock(mutex_);
  frames_.resize(depth + 1);
  tick_ns_ = NowNs();
  ticker_ = std::thread([this, interval_ns] { Run(interval_ns); });
  is_started_ = true;
}

void WallSampler::Stop() {
  {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(is_started_, false)) return;
    for (auto& [tid, thread] : threads_) Repeat(tid, thread, thread.idle_until_ns);
    threads_.clear();
  }
  stopping_.notify_all();
  ticker_.join();
}

// Its first sample weighs a whole tick, as a thread shorter than that may get none.
void WallSampler::AddThread(pid_t tid, JNIEnv* jni) {
  const std::lock_guard lock(mutex_);
  if (is_started_) threads_.insert_or_assign(tid, Watched{jni, tick_ns_});
}

void WallSampler::RemoveThread(pid_t tid) {
  const std::lock_guard lock(mutex_);
  auto thread = threads_.extract(tid);
  if (!thread.empty()) Repeat(tid, thread.mapped(), thread.mapped().idle_until_ns);
}

void WallSampler::Run(int64_t interval_ns) {
  pthread_setname_np(pthread_self(), "candor-wall");
  RandomPeriods periods(PeriodRange::Between(interval_ns, interval_ns), NowNs());
  const int64_t earlier_cpu_ns = cpu_time_ns_;
  std::unique_lock lock(mutex_);
  while (!stopping_.wait_for(lock, std::chrono::nanoseconds(periods.Next()),
                             [&] { return !is_started_; })) {
    tick_ns_ = NowNs();
    // Threads that start or end wait for one thread's visit at most.
    pid_t tid = 0;
    for (auto next = threads_.begin(); next != threads_.end(); next = threads_.upper_bound(tid)) {
      tid = next->first;
      Visit(tid, next->second);
      lock.unlock();
      lock.lock();
    }
    cpu_time_ns_ = earlier_cpu_ns + ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  }
}

void WallSampler::Visit(pid_t tid, Watched& thread) {
  if (thread.weighed_until_ns >= tick_ns_) return;
  if (thread.idle_ticks < 0) return Read(tid, thread);
  ++thread.idle_ticks;
  const size_t ticks_per_look =
      std::clamp<size_t>(threads_.size() / kIdleLooksPerTick, 1, kMostTicksPerLook);
  if (thread.idle_ticks > kLongIdleTicks && (thread.idle_ticks + tid) % ticks_per_look != 0) {
    thread.idle_until_ns = tick_ns_;
  } else if (ReadClockNs(ThreadCpuClock(tid)) == thread.cpu_ns) {
    Repeat(tid, thread, tick_ns_);
  } else {
    Repeat(tid, thread, thread.idle_until_ns);
    Read(tid, thread);
  }
}

void WallSampler::Read(pid_t tid, Watched& thread) {
  thread.idle_ticks = -1;
  thread.cpu_ns = ReadClockNs(ThreadCpuClock(tid));
  const Look look = walker_.LookAt(thread.jni, frames_);
  // The next tick's sample will stand for this one too.
  if (look.result == Look::Result::kMoved) return;
  const int64_t weight_ns = tick_ns_ - std::exchange(thread.weighed_until_ns, tick_ns_);
  if (look.result == Look::Result::kRunsJava) return signals_.RequestWallSample(tid, weight_ns);

  const bool has_run = ReadClockNs(ThreadCpuClock(tid)) != thread.cpu_ns;
  const SampleHeader sample{.time_ns = NowNs(),
                            .weight = weight_ns,
                            .tid = tid,
                            .frame_count = look.walk.frame_count,
                            .outcome = look.walk.outcome,
                            .state = has_run ? ThreadState::kRunning : look.state};
  if (!ring_.Write(
          {BytesOf(sample), std::as_bytes(std::span(frames_).first(sample.frame_count))})) {
    losses_.Add(sample);
  } else if (sample.state != ThreadState::kRunning) {
    thread.idle_ticks = 0;
  }
}

void WallSampler::Repeat(pid_t tid, Watched& thread, int64_t until_ns) {
  if (until_ns <= thread.weighed_until_ns) return;
  const SampleHeader sample{.time_ns = NowNs(),
                            .weight = until_ns - std::exchange(thread.weighed_until_ns, until_ns),
                            .tid = tid,
                            .state = ThreadState::kAsBefore};
  if (!ring_.Write({BytesOf(sample)})) losses_.Add(sample);
}

}  // namespace candor
