#include "src/profile/markers.h"
#include "src/signal/task_list.h"
#include "src/sources/cpu/cpu_source.h"
#include "src/sources/wall/idle_workers.h"
#include "src/sources/wall/wall_sampler.h"
#include "src/sources/watch/watch.h"

namespace candor {

class WallSource : public EventSource {
 public:
  explicit WallSource(SourceHost& host)
      : EventSource(Event::kWall, host),
        cpu_(static_cast<CpuSource&>(host.SourceOf(Event::kCpu))),
        sampler_(host.Traits().TheWalker(), cpu_.Sampler(), host.RingOf(Event::kWall),
                 host.LossesOf(Event::kWall)) {}

  std::string WhyNot(const SamplingOptions&) const override {
    return WhyNoTables(Host().Traits(), Event::kWall);
  }

  // A sample of a sleeping thread covers all the time since its last, and repeats that stack.
  bool MustRestart(const Change& change) const override {
    return cpu_.MustRestart(change) || change.cause.Has(Event::kWall);
  }

  bool Prepare(const SamplingOptions& options) override {
    sampler_.Start(options.IntervalOf(Event::kWall), options.depth);
    return true;
  }
  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    survey_.Listen(jni, Event::kWall, options.IntervalOf(Event::kWall),
                   [this](const Survey::Round& round) { RecordVirtual(round); });
  }

  void Stop(JNIEnv*, bool) override {
    sampler_.Stop();
    survey_.Leave(Event::kWall);
  }

  Description Describe() const override {
    return {.engine = "clock", .stretched_at_ns = sampler_.LastStretchedNs()};
  }

  void Amend(Profile& profile, const SamplingOptions& options, int64_t) const override {
    if (profile.ledger.Find(Event::kWall) == nullptr) return;
    survey_.AddWarnings(Event::kWall, profile.ledger);
    if (!options.idle_workers) LeaveOutIdleWorkers(profile);
  }

  int64_t CpuTimeNs() const override { return sampler_.CpuTimeNs(); }

  void AddThread(pid_t tid, JNIEnv* jni, bool is_chosen) override {
    if (is_chosen) sampler_.AddThread(tid, jni);
  }
  void ChooseThread(pid_t tid, JNIEnv* jni, bool is_chosen) override {
    is_chosen ? sampler_.AddThread(tid, jni) : sampler_.RemoveThread(tid);
  }
  void RemoveThread(pid_t tid) override { sampler_.RemoveThread(tid); }

 private:
  void RecordVirtual(const Survey::Round& round) {
    using enum VirtualThreads::State;
    const VirtualThreads& threads = *survey_.Threads(round.jni);
    survey_.Record(
        round, Event::kWall, round.unmounted, [&](const Survey::Found& one, SampleRecord& sample) {
          const VirtualThreads::State state = threads.StateOf(round.jni, one.thread);
          sample.header.state = state == kBlocked ? ThreadState::kBlocked : ThreadState::kWaiting;
          if (state == kReady) sample.marker = kNoCarrier;
          return state >= kWaiting;
        });
    sampler_.LeaveFrozenToOthers();
    Host().TheWatch().roster.ForEach([&](Member& member) {
      if (member.is_carrier && member.is_chosen) RecordFrozen(round, member);
    });
  }

  // A mounted thread that stands still can be asked for the frames that it has left in the heap.
  void RecordFrozen(const Survey::Round& round, Member& carrier) {
    const std::optional<SeenStack> seen = onlooker_.FromOutside(carrier);
    if (!seen || !WallSampler::IsFrozenAndStill(seen->outcome, seen->state)) return;
    const bool runs = seen->is_in_native && TaskList::IsRunnable(carrier.tid);
    jthread thread = survey_.Threads(round.jni)->MountedOn(round.jni, carrier);
    const SeenStack whole =
        thread == nullptr ? *seen : survey_.Stacks().Read(round.jni, thread).value_or(*seen);
    Host().Deliver(Event::kWall, SampleRecord{{.time_ns = NowNs(),
                                               .weight = round.elapsed_ns,
                                               .tid = carrier.tid,
                                               .outcome = whole.outcome,
                                               .state = runs ? ThreadState::kRunning : seen->state,
                                               .labels = whole.labels},
                                              whole.frames});
  }

  Survey& survey_ = Host().TheWatch().survey;
  Onlooker onlooker_{Host()};
  CpuSource& cpu_;
  WallSampler sampler_;
};

template <>
std::unique_ptr<EventSource> MakeSource<WallSource>(SourceHost& host) {
  return std::make_unique<WallSource>(host);
}

}  // namespace candor
