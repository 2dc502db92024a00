#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <random>
#include <thread>

#include "src/jvm/perf_counters.h"
#include "src/jvm/vm_flags.h"
#include "src/profile/markers.h"
#include "src/signal/task_list.h"
#include "src/sources/event_source.h"
#include "src/sources/watch/watch.h"

namespace candor {

// Charges the time that the JVM waits for threads to stop to those that have not stopped.
//
// The JVM counts a safepoint as it begins, and adds the wait to a sum when it is over. A thread
// that the JVM does not know watches the count. When that rises, it looks at the threads that still
// run until the Lookout answers, which it cannot during a safepoint. When the sum rises, it is
// shared among the looks that fell within that time. So the total is exact, and no look counts by
// mistake.
class SafepointSource : public EventSource {
 public:
  explicit SafepointSource(SourceHost& host) : EventSource(Event::kSafepoint, host) {}

  std::string WhyNot(const SamplingOptions&) const override {
    if (!IsFlagOn(jvm_.Tables(), "UsePerfData"))
      return "'safepoint' needs the counters that -XX:-UsePerfData turns off";
    return WhyNoTables(jvm_, Event::kSafepoint);
  }

  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    count_ = PerfCounter(jvm_.Tables(), "sun.rt.safepoints");
    waited_ = PerfCounter(jvm_.Tables(), "sun.rt.safepointSyncTime");
    watch_.lookout.Start(jni);
    charged_ns_ = waited_.Number();
    unseen_ns_ = 0;
    is_started_ = true;
    thread_ = std::thread([this, interval_ns = options.IntervalOf(Event::kSafepoint)] {
      pthread_setname_np(pthread_self(), "candor-late");
      Host().Own().Guard([&] { Run(std::max(interval_ns, kBriefNs)); });
      earlier_cpu_ns_ = cpu_time_ns_;
    });
  }

  void Stop(JNIEnv*, bool) override {
    {
      const std::lock_guard lock(mutex_);
      if (!std::exchange(is_started_, false)) return;
    }
    stopping_.notify_all();
    thread_.join();
    Settle(true);
  }

  void CatchUp(JNIEnv*, int64_t) override {
    const std::lock_guard lock(mutex_);
    Settle(true);
  }

  Description Describe() const override { return {.engine = "clock"}; }
  Meter MeterKind() const override { return Meter::kClock; }
  int64_t ReadMeter(JNIEnv*) override { return waited_.Number(); }
  int64_t CpuTimeNs() const override { return cpu_time_ns_; }

 private:
  static constexpr int64_t kBriefNs = 1'000'000;

  struct Late {
    SampleHeader header;
    std::vector<RawFrame> frames;
  };

  struct Sighting {
    int64_t time_ns;
    std::vector<Late> threads;
  };

  void Run(int64_t interval_ns) {
    std::minstd_rand dice(NowNs());
    std::unique_lock lock(mutex_);
    const auto rest = [&](int64_t time_ns) {
      return !stopping_.wait_for(lock, std::chrono::nanoseconds(time_ns),
                                 [&] { return !is_started_; });
    };
    for (int64_t count = count_.Number();;) {
      const int64_t period_ns = NowNs() < alert_until_ns_ ? kBriefNs : interval_ns;
      if (!rest(std::uniform_int_distribution(period_ns / 2, period_ns * 3 / 2)(dice))) return;
      Settle(false);
      cpu_time_ns_ = earlier_cpu_ns_ + ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
      if (count == count_.Number()) continue;
      count = count_.Number();
      const uint64_t call = watch_.lookout.Call();
      const int64_t since_ns = NowNs();
      for (int64_t pause_ns = kBriefNs / 5; rest(pause_ns) && !watch_.lookout.HasAnswered(call);) {
        Settle(false);
        Look();
        pause_ns = std::clamp((NowNs() - since_ns) / 8, kBriefNs, 20 * kBriefNs);
      }
      Settle(false);
    }
  }

  // Before JDK 13 a thread that has arrived seems to run the JVM's code, while it sleeps on a lock
  // that the JVM holds for the first part of the wait.
  bool IsLate(Member& member) {
    bool runs_java = false, runs_jvm = false;
    watch_.roster.While(member, [&](JNIEnv* jni) {
      runs_java = jvm_.TheWalker().RunsJava(jni);
      runs_jvm = jvm_.TheWalker().RunsJvm(jni);
    });
    return runs_java || (runs_jvm && (jvm_.Jdk() >= 13 || !TaskList::IsAsleep(member.tid)));
  }

  void Look() {
    constexpr size_t kMostThreads = 8;
    constexpr size_t kMostSightings = 128;
    Sighting sighting{NowNs(), {}};
    watch_.roster.ForEach([&](Member& member) {
      if (sighting.threads.size() == kMostThreads || !IsLate(member)) return;
      const std::optional<SeenStack> stack = onlooker_.Anyhow(member, [] { return true; });
      if (!stack || stack->state != ThreadState::kRunning) return;
      sighting.threads.push_back({{.tid = member.is_chosen ? member.tid.load() : 0,
                                   .outcome = stack->outcome,
                                   .labels = stack->labels},
                                  {stack->frames.begin(), stack->frames.end()}});
    });
    if (sighting.threads.empty()) return;
    // Each stands for the time since the one before.
    if (sightings_.size() == kMostSightings)
      std::erase_if(sightings_,
                    [is_odd = false](const Sighting&) mutable { return is_odd = !is_odd; });
    sightings_.push_back(std::move(sighting));
  }

  void Settle(bool flushes) {
    const int64_t now_ns = NowNs();
    if (const int64_t waited_ns = waited_.Number() - charged_ns_; waited_ns > 0) {
      charged_ns_ += waited_ns;
      // The wait ended since the sum was last read, and so began no sooner than this.
      const int64_t start_ns = settled_at_ns_ - waited_ns;
      std::erase_if(sightings_, [&](const Sighting& one) { return one.time_ns < start_ns; });
      sightings_.empty() ? NoteUnseen(waited_ns, now_ns) : ShareAmongSightings(waited_ns, start_ns);
      sightings_.clear();
    }
    settled_at_ns_ = now_ns;
    if (unseen_ns_ == 0 || (!flushes && now_ns - unseen_since_ns_ < 1000 * kBriefNs)) return;
    if (const pid_t group = watch_.groups.Of("all threads")) {
      Host().Deliver(Event::kSafepoint,
                     SampleRecord{.header = {.time_ns = now_ns, .weight = unseen_ns_, .tid = group},
                                  .marker = kTooBrief});
    }
    unseen_ns_ = 0;
  }

  // Waits that are shorter than the interval are worth a closer watch if they add up.
  void NoteUnseen(int64_t waited_ns, int64_t now_ns) {
    if (unseen_ns_ == 0) unseen_since_ns_ = now_ns;
    unseen_ns_ += waited_ns;
    if (waited_ns > kBriefNs && unseen_ns_ > 20 * kBriefNs)
      alert_until_ns_ = now_ns + 3000 * kBriefNs;
  }

  void ShareAmongSightings(int64_t waited_ns, int64_t start_ns) {
    int64_t shared_ns = 0;
    for (Sighting& sighting : sightings_) {
      const int64_t until_ns = &sighting == &sightings_.back()
                                   ? waited_ns
                                   : std::min(sighting.time_ns - start_ns, waited_ns);
      const int64_t each_ns =
          (until_ns - std::exchange(shared_ns, until_ns)) / std::ssize(sighting.threads);
      for (Late& late : sighting.threads) {
        late.header.time_ns = sighting.time_ns;
        late.header.weight = each_ns;
        if (late.header.tid != 0 && each_ns > 0)
          Host().Deliver(Event::kSafepoint, SampleRecord{late.header, late.frames});
      }
    }
  }

  const JvmTraits& jvm_ = Host().Traits();
  Watch& watch_ = Host().TheWatch();
  Onlooker onlooker_{Host()};
  PerfCounter count_, waited_;
  std::thread thread_;
  std::atomic<int64_t> cpu_time_ns_{0};
  int64_t earlier_cpu_ns_ = 0;

  std::mutex mutex_;
  std::condition_variable stopping_;
  bool is_started_ = false;
  std::vector<Sighting> sightings_;
  int64_t charged_ns_ = 0;  // of the JVM's sum
  int64_t settled_at_ns_ = 0;
  int64_t unseen_ns_ = 0;
  int64_t unseen_since_ns_ = 0;
  int64_t alert_until_ns_ = 0;
};

template <>
std::unique_ptr<EventSource> MakeSource<SafepointSource>(SourceHost& host) {
  return std::make_unique<SafepointSource>(host);
}

}  // namespace candor
