#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "src/formats/read/jfr_settings.h"
#include "src/formats/read/jfr_stacks.h"
#include "src/profile/checked.h"

namespace candor {

// A chunk of another tool's while its events become samples, and the account of those.
struct ForeignChunk {
  ForeignChunk(const JfrChunk& source, const JfrSettings& in_force, uint32_t jvm,
               BoundedBuilder& into)
      : chunk(source),
        settings(in_force),
        builder(into),
        is_async(source.Types().Named("profiler.types.LogLevel") != nullptr),
        stacks(into, jvm, is_async) {}

  int64_t DurationOf(const JfrValue& ticks) const {
    return std::max<int64_t>(chunk.Nanoseconds(ticks.Integer()), 0);
  }

  int64_t StartOf(const JfrValue& event) const {
    return chunk.TimeOf(event["startTime"].Integer());
  }

  // A wait is dated by its start, and async-profiler's batch of wall samples by its first.
  int64_t EndOf(const JfrValue& event, const Sample& sample, int64_t interval) const {
    const int64_t start_ns = StartOf(event);
    const EventInfo& info = InfoOf(sample.event);
    if (info.is_elapsed && !info.IsPeriodic()) return JfrTime(CheckedSum(start_ns, sample.weight));
    if (sample.event != Event::kWall || !is_async || sample.count < 2) return start_ns;
    const int64_t told_ns = DurationOf(event["timeSpan"]);
    const int64_t end_ns = CheckedSum(start_ns, told_ns > 0 ? told_ns : sample.weight - interval);
    const int64_t chunk_end_ns = chunk.Header().start_ns + chunk.Header().duration_ns;
    return std::max(start_ns, std::min(end_ns, chunk_end_ns));
  }

  // `interval` is the one in force at the event.
  void Add(const JfrValue& event, Sample sample, Reason reason, int64_t interval) {
    const JfrValue sampled = event["sampledThread"];
    sample.thread = stacks.ThreadOf(sampled.IsNull() ? event["eventThread"] : sampled);
    if (JfrAmount(sample.count) > UINT32_MAX) RefuseJfr("an event has too many samples");
    JfrAmount(sample.weight);
    builder.AddMoment({EndOf(event, sample, interval), builder.AddSample(sample),
                       static_cast<uint32_t>(sample.count), sample.weight, sample.objects});

    EventLedger& entry = entries[sample.event];
    if (entry.engine.empty()) entry = {sample.event, "imported", interval};
    if (interval != entry.interval) {
      entry.peak_interval = std::max(entry.LongestInterval(), interval);
      entry.interval = std::min(entry.interval, interval);
    }
    entry.sampled_total += sample.weight;
    entry.Count(reason, sample.count);
  }

  void AddWithClass(const JfrValue& event, const JfrValue& type, Sample sample, int64_t interval) {
    const auto [stack, reason] = stacks.TraceOf(event["stackTrace"]);
    sample.stack = stacks.WithClass(stack, type);
    Add(event, sample, reason, interval);
  }

  void Warn(std::string_view code, std::string text, std::string_view subject = {}) {
    AddOnce(warnings, {code, std::move(text), subject});
  }

  const JfrChunk& chunk;
  const JfrSettings& settings;
  BoundedBuilder& builder;
  const bool is_async;  // written by async-profiler
  JfrStacks stacks;
  std::map<Event, EventLedger> entries;
  std::vector<Warning> warnings;
};

}  // namespace candor
