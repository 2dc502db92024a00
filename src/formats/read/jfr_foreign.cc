#include "src/formats/read/jfr_foreign.h"

#include <algorithm>
#include <map>
#include <string>

#include "src/formats/read/jfr_foreign_chunk.h"
#include "src/formats/read/jfr_stacks.h"

namespace candor {
namespace {

constexpr std::string_view kExecution = "jdk.ExecutionSample";
constexpr std::string_view kCpuTime = "jdk.CPUTimeSample";
constexpr std::string_view kNewTlab = "jdk.ObjectAllocationInNewTLAB";
constexpr std::string_view kAllocation = "jdk.ObjectAllocationSample";
constexpr std::string_view kMonitor = "jdk.JavaMonitorEnter";
constexpr std::string_view kPark = "jdk.ThreadPark";

// Their recorders' own, for when a setting is zero or was not recorded.
constexpr int64_t kJdkPeriodNs = 20'000'000;
constexpr int64_t kAsyncCpuIntervalNs = 10'000'000;
constexpr int64_t kAsyncWallIntervalNs = 50'000'000;

class ForeignReader : private ForeignChunk {
 public:
  using ForeignChunk::ForeignChunk;

  Ledger Read(JfrNativeBlocks& blocks) {
    const int64_t start_ns = JfrTime(chunk.Header().start_ns);
    Ledger ledger;
    ledger.duration_ns = JfrTime(chunk.Header().duration_ns);
    builder.Cover(start_ns, JfrTime(start_ns + ledger.duration_ns));
    // Two samplers that ran at once each saw the same CPU time.
    chunk.HasEvent(kCpuTime) ? ReadCpuTime() : ReadExecution();
    ReadWall();
    ReadAllocation();
    ReadLocks();
    for (const EventInfo& info : kEvents) {
      if (info.jfr_type.empty()) ReadOwnType(info);
    }
    ReadCauses(*this, blocks);
    WarnOfWhatIsLeftOut();
    for (const auto& [event, entry] : entries) ledger.events.push_back(entry);
    ledger.warnings = warnings;
    std::ranges::sort(ledger.warnings, {}, &Warning::text);
    return ledger;
  }

 private:
  void AddTicks(const JfrValue& event, Event kind, int64_t count, int64_t interval) {
    auto [stack, reason] = stacks.TraceOf(event["stackTrace"]);
    if (kind == Event::kWall && stack != StackTree::kEmpty) {
      const std::string state = event["state"].Text();
      if (state == "STATE_SLEEPING") stack = stacks.WithMarker(stack, "waiting");
      if (state == "STATE_BLOCKED_ON_MONITOR_ENTER") stack = stacks.WithMarker(stack, "blocked");
    }
    Add(event, {kind, 0, stack, count, CheckedProduct(count, interval)}, reason, interval);
  }

  void ReadCpuTime() {
    // The setting may be a rate instead.
    std::optional<int64_t> first_period_ns;
    const auto interval_at = [&](const JfrValue& event) {
      return settings.Amount(kCpuTime, "throttle", StartOf(event)).value_or(*first_period_ns);
    };
    chunk.ForEachEvent(kCpuTime, [&](const JfrValue& event) {
      const int64_t period_ns = DurationOf(event["samplingPeriod"]);
      if (!first_period_ns) first_period_ns = period_ns;
      JfrStacks::Trace trace = stacks.TraceOf(event["stackTrace"]);
      if (event["failed"].Integer() != 0) trace = stacks.Marked(Reason::kFailedWalk);
      if (event["biased"].Integer() != 0) {
        Warn("safepoint_bias", "the JDK marked some CPU samples as biased to safepoints");
      }
      Add(event, {Event::kCpu, 0, trace.stack, 1, period_ns}, trace.reason, interval_at(event));
    });
    chunk.ForEachEvent("jdk.CPUTimeSamplesLost", [&](const JfrValue& event) {
      const int64_t lost = event["lostSamples"].Integer();
      const auto [stack, reason] = stacks.Marked(Reason::kDropped);
      const int64_t period_ns = interval_at(event);
      Add(event, {Event::kCpu, 0, stack, lost, CheckedProduct(lost, period_ns)}, reason, period_ns);
    });
  }

  int64_t ExecutionInterval(int64_t time_ns) {
    if (is_async) return settings.Amount(kExecution, "interval").value_or(kAsyncCpuIntervalNs);
    if (const auto period = settings.Amount(kExecution, "period", time_ns)) return *period;
    Warn("assumed_interval", "the recording does not give its sampling period; 20 ms is assumed");
    return kJdkPeriodNs;
  }

  int64_t AsyncWallInterval() const {
    if (const auto interval = settings.Amount(kExecution, "wall")) return *interval;
    if (SampledEvent() != "wall") return kAsyncWallIntervalNs;
    return settings.Amount(kExecution, "interval").value_or(kAsyncWallIntervalNs);
  }

  // What execution samples are of. The JDK has no such setting.
  std::string_view SampledEvent() const {
    return settings.Text(is_async ? "jdk.ActiveRecording" : kExecution, "event");
  }

  void ReadExecution() {
    if (!chunk.HasEvent(kExecution)) return;
    const std::string_view sampled = SampledEvent();
    constexpr std::string_view kClocks[] = {"", "cpu", "cpu-clock", "ctimer", "itimer", "wall"};
    if (std::ranges::count(kClocks, sampled) == 0) {
      Warn("left_out", "the samples of `" + std::string(sampled) + "` are not time; left out",
           sampled);
      return;
    }
    if (!is_async && sampled.empty()) {
      Warn("java_code_only",
           "the JDK samples only Java code, and only a few threads in each period, so CPU time is "
           "an estimate that reads low");
    }
    // Beside wall samples, async-profiler marks those of the CPU by giving them no state.
    const bool has_both = is_async && !settings.Text(kExecution, "wall").empty();
    chunk.ForEachEvent(kExecution, [&](const JfrValue& event) {
      const bool is_wall =
          sampled == "wall" || (has_both && event["state"].Text() != "STATE_DEFAULT");
      AddTicks(event, is_wall ? Event::kWall : Event::kCpu, 1,
               is_wall && is_async ? AsyncWallInterval() : ExecutionInterval(StartOf(event)));
    });
  }

  void ReadWall() {
    for (const char* const type : {"profiler.WallClockSample", "candor.WallClockSample"}) {
      const int64_t interval = settings.Amount(type, "period").value_or(AsyncWallInterval());
      chunk.ForEachEvent(type, [&](const JfrValue& event) {
        AddTicks(event, Event::kWall, event["samples"].Integer(), interval);
      });
    }
  }

  // The JDK draws its allocation samples from the two older events, so those tell all and more.
  void ReadAllocation() {
    const int64_t interval = settings.Amount(kNewTlab, "alloc").value_or(0);
    if (chunk.HasEvent(kAllocation) && !chunk.HasEvent(kNewTlab)) {
      Warn("uncounted_objects",
           "these allocation samples do not count objects, and a thread's first may weigh what it "
           "allocated before the recording");
      return chunk.ForEachEvent(kAllocation, [&](const JfrValue& event) {
        AddWithClass(event, event["objectClass"],
                     {Event::kAlloc, 0, 0, 1, event["weight"].Integer()}, interval);
      });
    }
    const auto add = [&](const JfrValue& event) {
      const int64_t size = JfrAmount(event["allocationSize"].Integer());
      const int64_t bytes = std::max(size, event["tlabSize"].Integer());
      const double objects = size > 0 ? static_cast<double>(bytes) / size : 0;
      AddWithClass(event, event["objectClass"], {Event::kAlloc, 0, 0, 1, bytes, objects}, interval);
    };
    chunk.ForEachEvent(kNewTlab, add);
    chunk.ForEachEvent("jdk.ObjectAllocationOutsideTLAB", add);
  }

  void ReadLocks() {
    const auto add = [&](std::string_view type, const JfrValue& event, const char* class_field) {
      const int64_t threshold = (is_async ? settings.Amount(kMonitor, "lock")
                                          : settings.Amount(type, "threshold", StartOf(event)))
                                    .value_or(0);
      if (threshold > 0) {
        Warn("short_waits_missing",
             "waits for locks that were shorter than the threshold are missing");
      }
      AddWithClass(event, event[class_field],
                   {Event::kLock, 0, 0, 1, DurationOf(event["duration"]), 1}, threshold);
    };
    chunk.ForEachEvent(kMonitor,
                       [&](const JfrValue& event) { add(kMonitor, event, "monitorClass"); });
    chunk.ForEachEvent(kPark, [&](const JfrValue& event) {
      if (stacks.IsParkForLock(event)) add(kPark, event, "parkedClass");
    });
  }

  // What is left of a file of Candor's after `jfr scrub`.
  void ReadOwnType(const EventInfo& info) {
    chunk.ForEachEvent(jfr::OwnTypeName(info.name), [&](const JfrValue& event) {
      if (info.IsGauge()) {
        Warn("left_out",
             "the " + std::string(info.name) + " samples may be of several dumps; left out",
             info.name);
        return;
      }
      auto [stack, reason] = stacks.TraceOf(event["stackTrace"]);
      if (const JfrValue subject = event["subject"]; !subject.IsNull()) {
        stack = info.leaf == Leaf::kClass ? stacks.WithClass(stack, subject)
                                          : stacks.WithText(stack, JfrStacks::TextOf(subject));
      }
      const Sample sample{info.event, 0, stack, event["samples"].Integer(),
                          event["weight"].Integer()};
      Add(event, sample, reason, 0);
    });
  }

  void WarnOfWhatIsLeftOut() {
    Warn("other_tool", "another tool wrote this profile, so it may have lost samples unannounced");
    if (chunk.HasEvent("jdk.DataLoss")) {
      Warn("data_loss", "the JDK's buffers overflowed, and it does not say which events it lost");
    }
    if (chunk.HasEvent("jdk.OldObjectSample") || chunk.HasEvent("profiler.LiveObject")) {
      Warn("left_out", "the samples of old objects cannot be scaled to the heap; left out",
           "old objects");
    }
  }
};

}  // namespace

Ledger ReadForeignChunk(const JfrChunk& chunk, const JfrSettings& settings, uint32_t jvm,
                        BoundedBuilder& builder, JfrNativeBlocks& blocks) {
  return ForeignReader(chunk, settings, jvm, builder).Read(blocks);
}

}  // namespace candor
