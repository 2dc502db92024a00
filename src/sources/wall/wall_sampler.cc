#include "src/sources/wall/wall_sampler.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "src/base/clock.h"
#include "src/labels/label_reader.h"

namespace candor {
namespace {

// Even asking whether a thread has run takes a system call. Among many threads, a sleepy one is
// asked only at some ticks, and what it does then stands for all since the last. It stays sleepy
// through brief work: looking closer as soon as it is found busy would count that work twice.
constexpr size_t kIdleLooksPerTick = 128;
constexpr size_t kMostTicksPerLook = 16;
constexpr int kLooksToChangePace = 8;

// Tells whether a ring still holds what it held half a second ago.
class Backlog {
 public:
  bool IsLong(const Ring& ring, int64_t now_ns) {
    constexpr int64_t kLongNs = 500'000'000;
    const uint64_t head = ring.Head();
    if (head >= marked_head_ + ring.Used()) {
      marked_head_ = head;
      marked_ns_ = now_ns;
    }
    return now_ns - marked_ns_ > kLongNs;
  }

 private:
  uint64_t marked_head_ = 0;
  int64_t marked_ns_ = NowNs();
};

}  // namespace

void WallSampler::Start(int64_t interval_ns, int depth) {
  const std::lock_guard lock(mutex_);
  frames_.resize(depth + 1);
  tick_ns_ = NowNs();
  ticker_ = std::thread([this, interval_ns] { Run(interval_ns); });
  leaves_frozen_ = false;
  is_started_ = true;
}

void WallSampler::Stop() {
  {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(is_started_, false)) return;
    // A last tick, so that the weights reach to the end.
    tick_ns_ = NowNs();
    for (Watched& thread : threads_) Visit(thread);
    threads_.clear();
  }
  stopping_.notify_all();
  ticker_.join();
}

// Its first sample weighs a whole tick, as a thread shorter than that may get none.
void WallSampler::AddThread(pid_t tid, JNIEnv* jni) {
  const std::lock_guard lock(mutex_);
  if (!is_started_) return;
  auto place = From(tid);
  if (place != threads_.end() && place->tid == tid) place = threads_.erase(place);
  threads_.insert(place, {tid, jni, walker_.Identify(jni), tick_ns_});
}

void WallSampler::RemoveThread(pid_t tid) {
  const std::lock_guard lock(mutex_);
  const auto thread = From(tid);
  if (thread == threads_.end() || thread->tid != tid) return;
  Repeat(*thread);
  threads_.erase(thread);
}

std::vector<WallSampler::Watched>::iterator WallSampler::From(pid_t tid) {
  return std::ranges::lower_bound(threads_, tid, {}, &Watched::tid);
}

void WallSampler::Run(int64_t interval_ns) {
  pthread_setname_np(pthread_self(), "candor-wall");
  RandomPeriods periods(PeriodRange::Between(interval_ns, interval_ns), NowNs());
  constexpr int64_t kUsualIntervalNs = 50'000'000;
  Budget budget;
  const int64_t earlier_cpu_ns = cpu_time_ns_;
  std::unique_lock lock(mutex_);
  Backlog backlog;
  // While the processor is behind, fewer and heavier samples are better than dropped ones.
  const auto next_period = [&] {
    const int64_t slower = backlog.IsLong(ring_, NowNs()) ? kUsualIntervalNs / interval_ns : 1;
    return std::chrono::nanoseconds(periods.Next() * std::max<int64_t>(budget.Stretch(), slower));
  };
  while (!stopping_.wait_for(lock, next_period(), [&] { return !is_started_; })) {
    const int64_t last_tick_ns = std::exchange(tick_ns_, NowNs());
    ++ticks_;
    for (auto next = threads_.begin(); next != threads_.end();) {
      const pid_t tid = next->tid;
      if (!IsDue(*next)) {
        ++next;
        continue;
      }
      if (!Visit(*next)) threads_.erase(next);
      // Threads that start or end wait for one thread's visit at most.
      lock.unlock();
      lock.lock();
      next = From(tid + 1);
    }
    cpu_time_ns_ = earlier_cpu_ns + ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
    if (budget.Stretch() > 1) stretched_at_ns_ = tick_ns_;
    budget.Spend(std::exchange(cost_ns_, 0) + signals_.TakeWallCostNs());
    budget.Earn(tick_ns_ - last_tick_ns, Budget::ShareFor(interval_ns, kUsualIntervalNs));
  }
}

bool WallSampler::IsDue(const Watched& thread) const {
  const size_t ticks_per_look =
      std::clamp<size_t>(threads_.size() / kIdleLooksPerTick, 1, kMostTicksPerLook);
  return thread.weighed_until_ns < tick_ns_ &&
         (!thread.is_sleepy || (ticks_ + thread.tid) % ticks_per_look == 0);
}

bool WallSampler::Visit(Watched& thread) {
  const int64_t cpu_ns = ReadClockNs(ThreadCpuClock(thread.tid));
  const bool is_idle = std::exchange(thread.cpu_ns, cpu_ns) == cpu_ns && thread.was_waiting;
  thread.contrary_looks = is_idle == thread.is_sleepy ? 0 : thread.contrary_looks + 1;
  if (thread.contrary_looks == kLooksToChangePace) {
    thread.is_sleepy = is_idle;
    thread.contrary_looks = 0;
  }
  // A thread that was ending as the recording began does not remove itself.
  if (cpu_ns == 0 || (!is_idle && walker_.Identify(thread.jni) != thread.identity)) return false;
  is_idle ? Repeat(thread) : Read(thread);
  return true;
}

void WallSampler::Read(Watched& thread) {
  thread.was_waiting = false;
  const uint32_t labels = TheLabelReader().NumberFor(thread.jni);
  const int64_t start_ns = NowNs();
  const Look look = walker_.LookAt(thread.jni, frames_);
  cost_ns_ += Budget::CostOf(NowNs() - start_ns, look.walk.frame_count);
  const int64_t weight_ns = tick_ns_ - thread.weighed_until_ns;
  // If it has moved, the next tick's sample will stand for this one too.
  if (look.result == Look::Result::kMoved ||
      (look.result != Look::Result::kRunsJava &&
       labels != TheLabelReader().NumberFor(thread.jni)) ||
      (look.result == Look::Result::kRunsJava &&
       !signals_.RequestWallSample(thread.tid, weight_ns))) {
    return;
  }
  thread.weighed_until_ns = tick_ns_;
  thread.labels = labels;
  if (look.result == Look::Result::kRunsJava) return;
  if (leaves_frozen_ && IsFrozenAndStill(look.walk.outcome, look.state)) return;

  const bool runs = ReadClockNs(ThreadCpuClock(thread.tid)) != thread.cpu_ns ||
                    (look.is_in_native && TaskList::IsRunnable(thread.tid));
  const SampleHeader sample{.time_ns = NowNs(),
                            .weight = weight_ns,
                            .tid = thread.tid,
                            .frame_count = look.walk.frame_count,
                            .outcome = look.walk.outcome,
                            .state = runs ? ThreadState::kRunning : look.state,
                            .labels = labels};
  if (ring_.Write({BytesOf(sample), std::as_bytes(std::span(frames_).first(sample.frame_count))})) {
    thread.was_waiting = sample.state != ThreadState::kRunning;
  } else {
    losses_.Add(sample);
  }
}

void WallSampler::Repeat(Watched& thread) {
  if (!thread.was_waiting || tick_ns_ <= thread.weighed_until_ns) return;
  const SampleHeader sample{.time_ns = NowNs(),
                            .weight = tick_ns_ - std::exchange(thread.weighed_until_ns, tick_ns_),
                            .tid = thread.tid,
                            .state = ThreadState::kAsBefore,
                            .labels = thread.labels};
  if (!ring_.Write({BytesOf(sample)})) losses_.Add(sample);
}

}  // namespace candor
