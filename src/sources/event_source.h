#pragma once

#include <jvmti.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/options/options.h"
#include "src/profile/profile.h"
#include "src/sources/source_host.h"

namespace candor {

// Takes the samples of one event, and owns the callbacks and hooks for that. It runs while any
// recording wants it, with the options of them all combined. Only Start and Stop must be written.
//
// Made before the JVM is live, and never destroyed: callbacks and signals can come late. Unless a
// method says otherwise, one Java thread at a time calls it, and it may throw.
class EventSource {
 public:
  // A recording begins or ends.
  struct Change {
    template <typename Settings>
    bool Alters(Settings settings) const {
      return settings(before) != settings(after);
    }

    const SamplingOptions& before;
    const SamplingOptions& after;
    const SamplingOptions& cause;  // that recording's own
  };

  enum class Meter : uint8_t {
    kNone,
    kClock,  // any thread can read it, without a JNIEnv
    kJvm,
  };

  // Since the last Start.
  struct Description {
    std::string engine = "jvmti";
    int64_t peak_interval = 0;
    int64_t stretched_at_ns = 0;  // when a Budget last lengthened the interval
  };

  EventSource(Event event, SourceHost& host) : event_(event), host_(host) {}
  virtual ~EventSource() = default;

  Event TheEvent() const { return event_; }

  // Once. The JVM calls them only after the source has switched their events on.
  virtual void SetCallbacks(jvmtiEventCallbacks& /*callbacks*/) {}

  // Why this JVM cannot give the event; empty if it can. It may be asked before the JVM is live.
  virtual std::string WhyNot(const SamplingOptions& /*options*/) const { return ""; }

  // Takes, until Stop, what only one agent can have. Returns why it cannot, if so.
  virtual std::string Claim() { return ""; }

  // What is sure to touch a recording with these options, and so is said at its start.
  virtual std::vector<Warning> Caveats(const SamplingOptions& /*options*/,
                                       bool /*is_launch*/) const {
    return {};
  }

  // Also true of another event that builds on this source.
  virtual bool IsWanted(const SamplingOptions& options) const { return options.Has(event_); }

  // A source that runs and stays wanted either stops and starts anew, or goes on and adapts.
  virtual bool MustRestart(const Change& change) const {
    return change.Alters(
        [&](const SamplingOptions& o) { return std::pair(o.IntervalOf(event_), o.depth); });
  }
  virtual void Adapt(JNIEnv* /*jni*/, const SamplingOptions& /*options*/) {}

  // Comes before Start. If it returns true, every Java thread is added in between.
  virtual bool Prepare(const SamplingOptions& /*options*/) { return false; }
  virtual void Start(JNIEnv* jni, const SamplingOptions& options) = 0;

  // Leaves no hook active. It may come when the source does not run.
  virtual void Stop(JNIEnv* jni, bool will_restart) = 0;

  virtual Description Describe() const { return {}; }

  // A counter that only grows, in the event's unit, which the sum of the weights should match.
  virtual Meter MeterKind() const { return Meter::kNone; }
  virtual int64_t ReadMeter(JNIEnv* /*jni*/) { return 0; }

  // Before a snapshot, and before a recording ends: writes the samples of what is under way, if it
  // has lasted so long.
  virtual void CatchUp(JNIEnv* /*jni*/, int64_t /*least_age_ns*/) {}

  // Of a gauge: before a recording ends, finds what holds its survivors within about that pause.
  virtual std::optional<Holdings::Walk> SeekHolders(JNIEnv* /*jni*/, int64_t /*pause_ns*/) {
    return std::nullopt;
  }

  // Of a gauge: now, or at the last Stop.
  virtual std::vector<Survivor> Survivors(JNIEnv* /*jni*/) { return {}; }

  // Of an event that `has_calls`: those that have ended since it was last asked.
  virtual Calls TakeCalls() { return {}; }

  // What may yet change, and so is said of a whole recording but not of its parts.
  virtual std::vector<Warning> Verdicts(JNIEnv* /*jni*/) const { return {}; }

  // The last word on a snapshot that begins at that time by NowNs, such as a warning.
  virtual void Amend(Profile& /*profile*/, const SamplingOptions& /*options*/,
                     int64_t /*start_ns*/) const {}

  // On the processor's thread, so these three must not call the JVM. Chore comes after each pass.
  virtual void Chore() {}
  virtual size_t MemorySize() const { return 0; }
  virtual int64_t CpuTimeNs() const { return 0; }  // but for what OwnTime has counted

  // On any Java thread, while any recording runs. OnThreadStart is on the new thread itself, and
  // the next three hold a lock, so they must not call the JVM.
  virtual void OnClassSeen(std::string_view /*signature*/) {}
  virtual void OnThreadStart(JNIEnv* /*jni*/) {}
  virtual void AddThread(pid_t /*tid*/, JNIEnv* /*jni*/, bool /*is_chosen*/) {}
  virtual void ChooseThread(pid_t /*tid*/, JNIEnv* /*jni*/, bool /*is_chosen*/) {}
  virtual void RemoveThread(pid_t /*tid*/) {}

 protected:
  SourceHost& Host() const { return host_; }

 private:
  const Event event_;
  SourceHost& host_;
};

// For a source whose ImportHooks did not go in at once.
inline Warning LateHooks(Event event) {
  const std::string name(InfoOf(event).name);
  return {"late_hooks",
          "'" + name + "' began late or not at all, as the program held the dynamic loader's lock",
          name};
}

// Each source's file specializes this, so that the registry needs no header of it.
template <typename Source>
std::unique_ptr<EventSource> MakeSource(SourceHost& host);

}  // namespace candor
