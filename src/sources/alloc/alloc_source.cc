#include <stdexcept>

#include "src/sources/alloc/allocation_sampler.h"
#include "src/sources/live/live_source.h"

namespace candor {

// Runs the JVM's allocation sampler, which `live` needs too.
class AllocSource : public EventSource {
 public:
  explicit AllocSource(SourceHost& host)
      : EventSource(Event::kAlloc, host),
        live_(static_cast<LiveSource&>(host.SourceOf(Event::kLive)).Objects()),
        sampler_(host.Traits(), host.RingOf(Event::kAlloc), host.LossesOf(Event::kAlloc),
                 host.RingOf(Event::kLive)) {}

  void SetCallbacks(jvmtiEventCallbacks& callbacks) override {
    static AllocSource* self = nullptr;
    self = this;
    callbacks.SampledObjectAlloc = [](jvmtiEnv*, JNIEnv* jni, jthread thread, jobject object,
                                      jclass type, jlong size) {
      const bool is_chosen = self->Host().IsCurrentChosen();
      self->Host().Own().RunBriefly(
          [&] { self->sampler_.OnAllocation(jni, thread, object, type, size, is_chosen); });
    };
  }

  std::string WhyNot(const SamplingOptions&) const override {
    return Host().Traits().Jdk() < 11 ? "'alloc' needs JDK 11 or later" : "";
  }

  std::string Claim() override {
    return sampler_.Acquire() ? "" : "another agent holds the JVM's allocation sampler";
  }

  std::vector<Warning> Caveats(const SamplingOptions& options, bool is_launch) const override {
    if (is_launch || !options.Has(Event::kAlloc) || options.IntervalOf(Event::kAlloc) != 0)
      return {};
    return {
        {"inexact_old_threads",
         "alloc=0 is exact only for threads that start during the recording; of an older one the "
         "JVM passes over up to a few megabytes, which can be all that it allocates"}};
  }

  bool IsWanted(const SamplingOptions& options) const override {
    return options.Has(Event::kAlloc) || options.Has(Event::kLive);
  }

  bool MustRestart(const Change& change) const override {
    return EventSource::MustRestart(change) || change.Alters([](const SamplingOptions& o) {
      return std::pair(o.Has(Event::kAlloc), o.Has(Event::kLive));
    });
  }

  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    if (!sampler_.Acquire())
      throw std::runtime_error("another agent has taken the JVM's allocation sampler");
    sampler_.Start(jni,
                   {options.IntervalOf(Event::kAlloc), options.depth, options.Has(Event::kAlloc),
                    options.Has(Event::kLive) ? &live_ : nullptr, Host().IsLaunching()});
  }
  void Stop(JNIEnv*, bool) override { sampler_.Stop(); }

  Description Describe() const override { return {.stretched_at_ns = sampler_.LastStretchedNs()}; }

  Meter MeterKind() const override {
    return Host().Traits().Threads().CanList() ? Meter::kJvm : Meter::kNone;
  }
  int64_t ReadMeter(JNIEnv* jni) override {
    const auto bytes = Host().Traits().Threads().AllocatedBytes(jni);
    return bytes ? *bytes - live_.WitnessBytes() : 0;
  }

  void OnThreadStart(JNIEnv* jni) override { sampler_.OnThreadStart(jni); }

 private:
  LiveObjects& live_;
  AllocationSampler sampler_;
};

template <>
std::unique_ptr<EventSource> MakeSource<AllocSource>(SourceHost& host) {
  return std::make_unique<AllocSource>(host);
}

}  // namespace candor
