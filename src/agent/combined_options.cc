#include "src/agent/combined_options.h"

#include <algorithm>

namespace candor {
namespace {

void AddIntervals(const Options& more, Options& all) {
  const auto is_finer = [&](Event event) {
    return more.Has(event) && (!all.Has(event) || IntervalOf(event, more) < IntervalOf(event, all));
  };
  if (is_finer(Event::kCpu)) {
    all.interval_min = more.interval_min;
    all.interval_max = more.interval_max;
  }
  if (is_finer(Event::kWall)) all.wall_interval = more.wall_interval;
  if (is_finer(Event::kLock)) all.lock_threshold = more.lock_threshold;
  if (SamplesHeap(more) && (!SamplesHeap(all) || more.alloc_interval < all.alloc_interval))
    all.alloc_interval = more.alloc_interval;
}

}  // namespace

bool Walks(const Options& options) { return options.Has(Event::kCpu) || options.Has(Event::kWall); }

bool SamplesHeap(const Options& options) {
  return options.Has(Event::kAlloc) || options.Has(Event::kLive);
}

Options CombinedOptions(const std::vector<const Options*>& recordings) {
  Options all;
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
    all.native_frames |= more->Has(Event::kCpu) && more->native_frames;
    all.depth = std::max(all.depth, more->depth);
    all.memory = std::max(all.memory, more->memory);
    all.dumps_heap |= more->dumps_heap;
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

std::vector<std::string> OverruledChoices(const Options& own, const Options& combined) {
  std::vector<std::string> sentences;
  const auto add_if = [&](bool is_overruled, const std::string& name) {
    if (is_overruled)
      sentences.push_back("option '" + name +
                          "' gave way to a recording that runs beside this one");
  };
  add_if(own.Has(Event::kCpu) && own.engine != Engine::kAuto && own.engine != combined.engine,
         "engine");
  add_if(Walks(own) && own.walker != WalkerChoice::kAuto && own.walker != combined.walker,
         "walker");
  add_if(Walks(own) && own.view.kinds && combined.walker != WalkerChoice::kTables, "ann");
  add_if(own.Has(Event::kCpu) && own.native_frames != combined.native_frames, "native");
  return sentences;
}

int64_t IntervalOf(Event event, const Options& options) {
  switch (event) {
    case Event::kCpu:
      return options.MeanInterval().count();
    case Event::kWall:
      return options.WallInterval().count();
    case Event::kLock:
      return options.lock_threshold.count();
    case Event::kAlloc:
    case Event::kLive:
      break;
  }
  return options.alloc_interval;
}

}  // namespace candor
