#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "src/agent/warnings.h"
#include "src/sources/event_source.h"

namespace candor {

// The source of every event, and which of them run. For one Java thread at a time, but for Of, Warn
// and ForEach.
class SourceSet {
 public:
  explicit SourceSet(const Log& log) : log_(log) {}

  // Once. Not in the constructor, since a source asks its host for the earlier ones.
  void Fill(SourceHost& host);

  EventSource& Of(Event event) const { return *SlotOf(event).source; }
  void Warn(Event event, const Warning& warning) { SlotOf(event).warnings.Add(warning); }

  template <typename Action>
  void ForEach(Action action) const {
    for (const Slot& slot : slots_) action(*slot.source);
  }
  template <typename Action>
  void ForEachBackwards(Action action) const {
    for (auto slot = slots_.rbegin(); slot != slots_.rend(); ++slot) action(*slot->source);
  }

  // Claims what the event needs. Returns why it cannot be had, if so.
  std::string Admit(Event event, const SamplingOptions& options);

  // Of the sources that serve a recording with these options.
  std::vector<Warning> WarningsFor(const SamplingOptions& options) const;

  // Stops those that are not wanted after the change, or must start anew. `hear` is the last chance
  // to ask them for their descriptions and warnings.
  void Stop(JNIEnv* jni, const EventSource::Change& change, const std::function<void()>& hear);

  // Starts those that are wanted and do not run; if it throws, none of them has started. Halfway,
  // `watch_threads` is told whether one of them needs every thread to be added.
  void Start(JNIEnv* jni, const SamplingOptions& options,
             const std::function<void(bool)>& watch_threads);

 private:
  struct Slot {
    Slot(std::unique_ptr<EventSource> made, const Log& log)
        : source(std::move(made)), warnings(log) {}

    const std::unique_ptr<EventSource> source;
    Warnings warnings;
    bool is_running = false;
  };

  Slot& SlotOf(Event event) const { return *by_event_.at(static_cast<size_t>(event)); }

  const Log& log_;
  std::deque<Slot> slots_;  // as in the registry
  std::array<Slot*, kMostEvents> by_event_{};
};

}  // namespace candor
