#include "src/agent/combined_options.h"

#include <algorithm>

namespace candor {
namespace {

bool Walks(const SamplingOptions& options) { return options.HasKind(EventKind::kPeriodic); }

bool HasNativeFrames(const SamplingOptions& options) {
  return options.Has(Event::kCpu) || options.HasCounter();
}

// A gauge has the interval of its origin.
bool UsesIntervalOf(Event event, const SamplingOptions& options) {
  return std::ranges::any_of(options.events,
                             [&](Event own) { return InfoOf(own).origin.value_or(own) == event; });
}

void AddIntervals(const SamplingOptions& more, SamplingOptions& all) {
  for (const EventInfo& info : kEvents) {
    const Event event = info.event;
    if (!UsesIntervalOf(event, more) ||
        (UsesIntervalOf(event, all) && all.IntervalOf(event) <= more.IntervalOf(event))) {
      continue;
    }
    all.SetInterval(event, more.IntervalOf(event));
    if (event != kDefaultEvent) continue;
    all.interval_min = more.interval_min;
    all.interval_max = more.interval_max;
  }
}

}  // namespace

SamplingOptions CombinedOptions(const std::vector<const Options*>& recordings) {
  SamplingOptions all;
  all.events.clear();
  all.depth = 0;
  all.memory = 0;
  all.native_frames = false;
  bool wants_all_threads = false;
  for (const Options* const more : recordings) {
    AddIntervals(*more, all);
    if (more->Has(Event::kCpu) && !all.Has(Event::kCpu)) all.engine = more->engine;
    if (Walks(*more) && all.walker == WalkerChoice::kAuto)
      all.walker = more->view.kinds ? WalkerChoice::kTables : more->walker;
    all.native_frames |= HasNativeFrames(*more) && more->native_frames;
    all.kernel_frames |= more->Has(Event::kCpu) && more->kernel_frames;
    if (more->Traces()) all.traces = more->traces;
    all.forced |= more->forced;
    all.depth = std::max(all.depth, more->depth);
    all.memory = std::max(all.memory, more->memory);
    wants_all_threads |= more->only_threads.empty();
    for (const std::string& glob : more->only_threads) {
      if (std::ranges::count(all.only_threads, glob) == 0) all.only_threads.push_back(glob);
    }
    for (const Event event : more->events) {
      if (!all.Has(event)) all.events.push_back(event);
    }
  }
  if (wants_all_threads) all.only_threads.clear();
  return all;
}

std::vector<Warning> OverruledChoices(const Options& own, const SamplingOptions& combined) {
  std::vector<Warning> warnings;
  const auto add_if = [&](bool is_overruled, const std::string& name) {
    if (is_overruled)
      warnings.emplace_back(
          "overruled_option",
          "option '" + name + "' gave way to a recording that runs beside this one", name);
  };
  add_if(own.Has(Event::kCpu) && own.engine != Engine::kAuto && own.engine != combined.engine,
         "engine");
  add_if(Walks(own) && own.walker != WalkerChoice::kAuto && own.walker != combined.walker,
         "walker");
  add_if(Walks(own) && own.view.kinds && combined.walker != WalkerChoice::kTables, "ann");
  add_if(own.Has(Event::kCpu) && own.native_frames != combined.native_frames, "native");
  add_if(own.Has(Event::kCpu) && own.kernel_frames != combined.kernel_frames, "kernel");
  return warnings;
}

}  // namespace candor
