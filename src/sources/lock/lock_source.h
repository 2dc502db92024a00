#pragma once

#include <jvmti.h>

#include <optional>

#include "src/jvm/native_hook.h"
#include "src/sources/event_source.h"
#include "src/sources/lock/lock_reader.h"
#include "src/sources/watch/open_waits.h"

namespace candor {

// Times how long threads wait for monitors and for the locks of java.util.concurrent: through hooks
// for a thread that keeps its platform thread meanwhile, and by the Survey for the others. It also
// runs for `holder`, which needs its reader.
class LockSource : public EventSource {
 public:
  explicit LockSource(SourceHost& host);

  LockReader& Reader() { return reader_.value(); }  // once it has started

  void SetCallbacks(jvmtiEventCallbacks& callbacks) override;
  bool IsWanted(const SamplingOptions& options) const override;
  // Stopping would lose the waits that are under way.
  bool MustRestart(const Change& change) const override;
  void Adapt(JNIEnv* jni, const SamplingOptions& options) override;
  void Start(JNIEnv* jni, const SamplingOptions& options) override;
  void Stop(JNIEnv* jni, bool will_restart) override;
  void CatchUp(JNIEnv* jni, int64_t least_age_ns) override { waits_.CatchUp(jni, least_age_ns); }
  Description Describe() const override { return {.peak_interval = waits_.PeakThresholdNs()}; }
  void Amend(Profile& profile, const SamplingOptions& options, int64_t start_ns) const override;

 private:
  // Unsafe.park, where every lock of java.util.concurrent waits. A thread can stay in it for good.
  using ParkFunction = void (*)(JNIEnv*, jobject unsafe, jboolean is_absolute, jlong time);
  static void Park(JNIEnv* jni, jobject unsafe, jboolean is_absolute, jlong time);

  void HookParks(JNIEnv* jni);
  bool MayUnmount(JNIEnv* jni, jthread thread) const;
  void OnUnparked(JNIEnv* jni, const OpenWaits::Closed& wait);
  bool IsLock(JNIEnv* jni, jthread thread, jobject blocker) const;
  void Record(JNIEnv* jni, jthread thread, jobject lock, const OpenWaits::Closed& wait);
  std::optional<std::string> Probe(JNIEnv* jni, Member& member);
  void RecordVirtual(const Survey::Round& round);

  static inline LockSource* self = nullptr;

  const JvmTraits& jvm_;
  Watch& watch_;
  OpenWaits waits_;
  std::optional<LockReader> reader_;
  std::optional<NativeHook> hook_;
  bool hears_monitors_ = false;
};

}  // namespace candor
