#include "src/sources/cpu/cpu_source.h"
#include "src/sources/wall/idle_workers.h"
#include "src/sources/wall/wall_sampler.h"

namespace candor {

class WallSource : public EventSource {
 public:
  explicit WallSource(SourceHost& host)
      : EventSource(Event::kWall, host),
        cpu_(static_cast<CpuSource&>(host.SourceOf(Event::kCpu))),
        sampler_(host.Traits().TheWalker(), cpu_.Sampler(), host.RingOf(Event::kWall),
                 host.LossesOf(Event::kWall)) {}

  std::string WhyNot(const SamplingOptions&) const override {
    const std::string& why = Host().Traits().WhyNoTables();
    return why.empty() ? "" : "'wall' needs the table walker, which is off (" + why + ")";
  }

  // A sample of a sleeping thread covers all the time since its last, and repeats that stack.
  bool MustRestart(const Change& change) const override {
    return cpu_.MustRestart(change) || change.cause.Has(Event::kWall);
  }

  bool Prepare(const SamplingOptions& options) override {
    sampler_.Start(options.IntervalOf(Event::kWall), options.depth);
    return true;
  }
  void Start(JNIEnv*, const SamplingOptions&) override {}
  void Stop(JNIEnv*, bool) override { sampler_.Stop(); }

  Description Describe() const override {
    return {.engine = "clock", .stretched_at_ns = sampler_.LastStretchedNs()};
  }

  void Amend(Profile& profile, const SamplingOptions& options, int64_t) const override {
    if (profile.ledger.Find(Event::kWall) == nullptr) return;
    if (Host().Traits().HasRunVirtualThreads())
      profile.ledger.warnings.emplace_back(
          "virtual_threads", "'wall' sees a virtual thread only while it is mounted", "wall");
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
  CpuSource& cpu_;
  WallSampler sampler_;
};

template <>
std::unique_ptr<EventSource> MakeSource<WallSource>(SourceHost& host) {
  return std::make_unique<WallSource>(host);
}

}  // namespace candor
