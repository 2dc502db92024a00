#include <algorithm>
#include <array>

#include "src/profile/event.h"

namespace candor {
namespace {

constexpr int64_t kMicrosecond = 1000;
constexpr int64_t kMillisecond = 1000 * kMicrosecond;

constexpr auto kRows = [] {
  auto rows = std::to_array<EventInfo>({
      {.name = "cpu",
       .title = "CPU time",
       .unit = Unit::kTime,
       .kind = EventKind::kPeriodic,
       .usual_interval = 10 * kMillisecond,
       .help = "add CPU time; hprof's cpu=times traces every method outside the JDK instead",
       .weight_heading = "time",
       .sites_title = "CPU samples, by site",
       .meter = "the process's CPU time",
       .page_title = "CPU",
       .pprof_count = "samples",
       .pprof_weight = "cpu",
       .pprof_route = "profile",
       .jfr_type = "jdk.ExecutionSample"},
      {.name = "alloc",
       .title = "Allocation",
       .unit = Unit::kBytes,
       .kind = EventKind::kSampled,
       .leaf = Leaf::kClass,
       .usual_interval = 512 << 10,
       .help = "add allocations, one sample in SIZE (512k); 0 takes all",
       .things = "objects",
       .subject = "class",
       .weight_heading = "allocated",
       .sites_title = "Allocation sites, by allocated bytes",
       .meter = "the bytes that the JVM counted",
       .page_subject = "Allocated class",
       .pprof_count = "alloc_objects",
       .pprof_weight = "alloc_space",
       .pprof_route = "allocs",
       .jfr_type = "jdk.ObjectAllocationSample"},
      {.name = "wall",
       .title = "Wall time",
       .unit = Unit::kTime,
       .kind = EventKind::kPeriodic,
       .leaf = Leaf::kState,
       .is_elapsed = true,
       .usual_interval = 50 * kMillisecond,
       .help = "add every Java thread's time, running or not, a sample in TIME (50ms)",
       .weight_heading = "time",
       .sites_title = "Wall samples, by site",
       .pprof_count = "samples",
       .pprof_weight = "wall",
       .pprof_route = "wall",
       .jfr_type = "candor.WallClockSample"},
      {.name = "lock",
       .title = "Waiting for locks",
       .unit = Unit::kTime,
       .kind = EventKind::kDuration,
       .leaf = Leaf::kClass,
       .is_elapsed = true,
       .has_histogram = true,
       .usual_interval = 10 * kMicrosecond,
       .help = "add waiting for locks; waits shorter than TIME (10us) are sampled",
       .things = "waits",
       .subject = "class",
       .weight_heading = "time",
       .sites_title = "Waits for locks, by site",
       .page_title = "Locks",
       .page_subject = "Lock's class",
       .pprof_count = "contentions",
       .pprof_weight = "delay",
       .pprof_route = "mutex",
       .jfr_type = "jdk.JavaMonitorEnter"},
      {.name = "live",
       .title = "Live objects",
       .unit = Unit::kBytes,
       .kind = EventKind::kGauge,
       .leaf = Leaf::kClass,
       .origin = Event::kAlloc,
       .help = "add sampled objects that survive, by where they were allocated",
       .things = "objects",
       .subject = "class",
       .weight_heading = "live",
       .sites_title = "Allocation sites, by live bytes",
       .page_subject = "Live objects' class",
       .pprof_count = "inuse_objects",
       .pprof_weight = "inuse_space",
       .pprof_route = "heap",
       .jfr_type = "jdk.OldObjectSample"},
      {.name = "trace",
       .title = "Slow calls",
       .unit = Unit::kTime,
       .kind = EventKind::kDuration,
       .is_elapsed = true,
       .has_calls = true,
       .usual_interval = 10 * kMillisecond,
       .help = "count and time each call of these methods, and keep those of TIME (10ms) or "
               "longer; may be repeated",
       .things = "calls",
       .weight_heading = "time",
       .sites_title = "Slow calls, by site",
       .pprof_count = "slow_calls",
       .pprof_weight = "slow_call_time",
       .pprof_route = "calls"},
      // A new event's row goes here.
  });
  for (size_t place = 0; place < rows.size(); ++place)
    rows[place].event = static_cast<Event>(place);
  return rows;
}();
static_assert(kRows.size() <= kMostEvents);

}  // namespace

constinit const std::span<const EventInfo> kEvents = kRows;

const EventInfo* FindEvent(std::string_view name) {
  const auto* const row = std::ranges::find(kRows, name, &EventInfo::name);
  return row == kRows.end() ? nullptr : row;
}

}  // namespace candor
