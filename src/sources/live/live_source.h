#pragma once

#include "src/sources/event_source.h"
#include "src/sources/live/live_objects.h"

namespace candor {

// Keeps the table that the source of `alloc` fills.
class LiveSource : public EventSource {
 public:
  explicit LiveSource(SourceHost& host);

  LiveObjects& Objects() { return objects_; }

  std::string WhyNot(const SamplingOptions& options) const override;
  std::vector<Warning> Caveats(const SamplingOptions& options, bool is_launch) const override;
  bool MustRestart(const Change&) const override { return false; }
  void Start(JNIEnv*, const SamplingOptions&) override { objects_.Start(); }
  void Stop(JNIEnv* jni, bool) override { objects_.Stop(jni); }
  std::vector<Survivor> Survivors(JNIEnv* jni) override { return objects_.Survivors(jni); }
  std::optional<Holdings::Walk> SeekHolders(JNIEnv* jni, int64_t pause_ns) override {
    return objects_.SeekHolders(jni, pause_ns);
  }
  size_t MemorySize() const override { return objects_.MemorySize(); }

 private:
  LiveObjects objects_;
};

}  // namespace candor
