#pragma once

#include <jvmti.h>

#include <string>

#include "src/profile/event.h"
#include "src/profile/timeline.h"
#include "src/profile/warning.h"
#include "src/record/losses.h"
#include "src/record/notices.h"
#include "src/ringbuffer/ring.h"
#include "src/sources/jvm_traits.h"
#include "src/sources/own_time.h"

namespace candor {

class EventSource;
struct Watch;

// What the agent offers to the sources. For any thread, but not for a signal handler.
class SourceHost {
 public:
  virtual ~SourceHost() = default;

  virtual JvmTraits& Traits() = 0;
  virtual OwnTime& Own() = 0;
  virtual Watch& TheWatch() = 0;
  virtual JNIEnv* CurrentJni() const = 0;  // null on a thread that the JVM does not know
  virtual bool IsJvmEnding() const = 0;
  virtual bool IsLaunching() const = 0;  // on this thread, before the program has begun
  // When a collection last looked at the whole heap, by NowNs; zero if none is known to have.
  virtual int64_t HeapExaminedAtNs() const = 0;

  // One that comes earlier in the registry.
  virtual EventSource& SourceOf(Event event) = 0;

  // Where an event's samples go, and where those that find no room are counted.
  virtual Ring& RingOf(Event event) = 0;
  virtual Losses& LossesOf(Event event) = 0;

  template <typename Sample>
  void Deliver(Event event, const Sample& sample) {
    if (!sample.WriteTo(RingOf(event))) LossesOf(event).Add(sample.header);
  }
  virtual void Post(ThreadNotice notice) = 0;
  virtual void Post(ForgottenObjects notice) = 0;
  virtual void Post(Span span) = 0;

  // After the code of some methods has been replaced, which moves their lines.
  virtual void RenewNames() = 0;

  // For every recording that the event's source serves, until that source stops.
  virtual void Warn(Event event, const Warning& warning) = 0;

  // Whether `onlythreads` lets the calling thread be recorded.
  virtual bool IsCurrentChosen() const = 0;
};

}  // namespace candor
