#include <memory>

#include "src/sources/event_source.h"
#include "src/sources/nativemem/allocator_hooks.h"
#include "src/sources/watch/watch.h"

namespace candor {

// Keeps the table that the source of `nativemem` fills. It starts after that and stops before it,
// so that every library's `free` is hooked meanwhile.
class NativeLiveSource : public EventSource {
 public:
  explicit NativeLiveSource(SourceHost& host) : EventSource(Event::kNativeLive, host) {}

  std::string WhyNot(const SamplingOptions&) const override {
    return WhyNoTables(Host().Traits(), TheEvent());
  }
  bool MustRestart(const Change&) const override { return false; }
  Description Describe() const override { return {.engine = "hooks"}; }

  void Start(JNIEnv*, const SamplingOptions&) override {
    blocks_ = &TheNativeSampler().Blocks();
    blocks_.load()->Start();
  }

  void Stop(JNIEnv*, bool) override {
    if (blocks_ != nullptr) blocks_.load()->Stop();
  }

  std::vector<Survivor> Survivors(JNIEnv*) override {
    return blocks_ != nullptr ? blocks_.load()->Survivors() : std::vector<Survivor>();
  }

  void Chore() override {
    if (blocks_ == nullptr) return;
    ForgottenObjects gone{TheEvent(), blocks_.load()->TakeForgotten()};
    if (!gone.numbers.empty()) Host().Post(std::move(gone));
  }

  size_t MemorySize() const override {
    return blocks_ != nullptr ? blocks_.load()->MemorySize() : 0;
  }

 private:
  std::atomic<NativeBlocks*> blocks_{nullptr};  // made when it is first wanted
};

// Hooks the allocators of every library, which `nativelive` needs too.
class NativeMemSource : public EventSource {
 public:
  explicit NativeMemSource(SourceHost& host) : EventSource(Event::kNativeMem, host) {}

  std::string WhyNot(const SamplingOptions&) const override {
    return WhyNoTables(Host().Traits(), TheEvent());
  }

  bool IsWanted(const SamplingOptions& options) const override {
    return options.Has(Event::kNativeMem) || options.Has(Event::kNativeLive);
  }

  // Without the hooks, a block could be freed unseen.
  bool MustRestart(const Change&) const override { return false; }

  void Adapt(JNIEnv*, const SamplingOptions& options) override {
    TheNativeSampler().Start(
        Host(), {options.IntervalOf(Event::kNativeMem), options.Has(Event::kNativeMem)});
  }

  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    if (families_.empty()) families_ = MakeAllocatorHooks(TheNativeSampler());
    is_hooked_ = true;
    for (ImportHooks::Family* const family : families_) {
      if (!TheImportHooks().Install(*family)) Host().Warn(TheEvent(), LateHooks(TheEvent()));
    }
    Adapt(jni, options);
  }

  void Stop(JNIEnv*, bool) override {
    if (!is_hooked_.exchange(false)) return;
    TheNativeSampler().Stop();
    for (ImportHooks::Family* const family : families_) TheImportHooks().Remove(*family);
  }

  Description Describe() const override {
    return {.engine = "hooks",
            .peak_interval = families_.empty() ? 0 : TheNativeSampler().PeakInterval()};
  }

  void Chore() override {
    if (is_hooked_) TheImportHooks().FollowLoads();
  }

 private:
  std::vector<ImportHooks::Family*> families_;
  std::atomic<bool> is_hooked_{false};
};

template <>
std::unique_ptr<EventSource> MakeSource<NativeLiveSource>(SourceHost& host) {
  return std::make_unique<NativeLiveSource>(host);
}

template <>
std::unique_ptr<EventSource> MakeSource<NativeMemSource>(SourceHost& host) {
  return std::make_unique<NativeMemSource>(host);
}

}  // namespace candor
