#include "src/formats/read/jfr_foreign.h"

#include <algorithm>
#include <map>
#include <string>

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

class ForeignReader {
 public:
  ForeignReader(const JfrChunk& chunk, const JfrSettings& settings, uint32_t jvm,
                BoundedBuilder& builder)
      : chunk_(chunk),
        settings_(settings),
        builder_(builder),
        is_async_(chunk.Types().Named("profiler.types.LogLevel") != nullptr),
        stacks_(builder, jvm, is_async_) {}

  Ledger Read() {
    const int64_t start_ns = JfrTime(chunk_.Header().start_ns);
    Ledger ledger;
    ledger.duration_ns = JfrTime(chunk_.Header().duration_ns);
    builder_.Cover(start_ns, JfrTime(start_ns + ledger.duration_ns));
    // Two samplers that ran at once each saw the same CPU time.
    chunk_.HasEvent(kCpuTime) ? ReadCpuTime() : ReadExecution();
    ReadWall();
    ReadAllocation();
    ReadLocks();
    for (const EventInfo& info : kEvents) {
      if (info.jfr_type.empty()) ReadOwnType(info);
    }
    chunk_.ForEachEvent("jdk.GCPhasePause", [&](const JfrValue& event) {
      builder_.AddSpan({StartOf(event), DurationOf(event["duration"]), SpanKind::kGcPause});
    });
    WarnOfWhatIsLeftOut();
    for (const auto& [event, entry] : entries_) ledger.events.push_back(entry);
    ledger.warnings = warnings_;
    std::ranges::sort(ledger.warnings, {}, &Warning::text);
    return ledger;
  }

 private:
  int64_t DurationOf(const JfrValue& ticks) const {
    return std::max<int64_t>(chunk_.Nanoseconds(ticks.Integer()), 0);
  }

  int64_t StartOf(const JfrValue& event) const {
    return chunk_.TimeOf(event["startTime"].Integer());
  }

  // A wait is dated by its start, and async-profiler's batch of wall samples by its first.
  int64_t EndOf(const JfrValue& event, const Sample& sample, int64_t interval) const {
    const int64_t start_ns = StartOf(event);
    const EventInfo& info = InfoOf(sample.event);
    if (info.IsDuration() && info.is_elapsed) return JfrTime(CheckedSum(start_ns, sample.weight));
    if (sample.event != Event::kWall || !is_async_ || sample.count < 2) return start_ns;
    const int64_t told_ns = DurationOf(event["timeSpan"]);
    const int64_t end_ns = CheckedSum(start_ns, told_ns > 0 ? told_ns : sample.weight - interval);
    const int64_t chunk_end_ns = chunk_.Header().start_ns + chunk_.Header().duration_ns;
    return std::max(start_ns, std::min(end_ns, chunk_end_ns));
  }

  // `interval` is the one in force at the event.
  void Add(const JfrValue& event, Sample sample, Reason reason, int64_t interval) {
    const JfrValue sampled = event["sampledThread"];
    sample.thread = stacks_.ThreadOf(sampled.IsNull() ? event["eventThread"] : sampled);
    if (JfrAmount(sample.count) > UINT32_MAX) RefuseJfr("an event has too many samples");
    JfrAmount(sample.weight);
    builder_.AddMoment({EndOf(event, sample, interval), builder_.AddSample(sample),
                        static_cast<uint32_t>(sample.count), sample.weight, sample.objects});

    EventLedger& entry = entries_[sample.event];
    if (entry.engine.empty()) entry = {sample.event, "imported", interval};
    if (interval != entry.interval) {
      entry.peak_interval = std::max(entry.LongestInterval(), interval);
      entry.interval = std::min(entry.interval, interval);
    }
    entry.sampled_total += sample.weight;
    entry.Count(reason, sample.count);
  }

  void AddTicks(const JfrValue& event, Event kind, int64_t count, int64_t interval) {
    auto [stack, reason] = stacks_.TraceOf(event["stackTrace"]);
    if (kind == Event::kWall && stack != StackTree::kEmpty) {
      const std::string state = event["state"].Text();
      if (state == "STATE_SLEEPING") stack = stacks_.WithMarker(stack, "waiting");
      if (state == "STATE_BLOCKED_ON_MONITOR_ENTER") stack = stacks_.WithMarker(stack, "blocked");
    }
    Add(event, {kind, 0, stack, count, CheckedProduct(count, interval)}, reason, interval);
  }

  void AddWithClass(const JfrValue& event, const JfrValue& type, Sample sample, int64_t interval) {
    const auto [stack, reason] = stacks_.TraceOf(event["stackTrace"]);
    sample.stack = stacks_.WithClass(stack, type);
    Add(event, sample, reason, interval);
  }

  void ReadCpuTime() {
    // The setting may be a rate instead.
    std::optional<int64_t> first_period_ns;
    const auto interval_at = [&](const JfrValue& event) {
      return settings_.Amount(kCpuTime, "throttle", StartOf(event)).value_or(*first_period_ns);
    };
    chunk_.ForEachEvent(kCpuTime, [&](const JfrValue& event) {
      const int64_t period_ns = DurationOf(event["samplingPeriod"]);
      if (!first_period_ns) first_period_ns = period_ns;
      JfrStacks::Trace trace = stacks_.TraceOf(event["stackTrace"]);
      if (event["failed"].Integer() != 0) trace = stacks_.Marked(Reason::kFailedWalk);
      if (event["biased"].Integer() != 0) {
        Warn("safepoint_bias", "the JDK marked some CPU samples as biased to safepoints");
      }
      Add(event, {Event::kCpu, 0, trace.stack, 1, period_ns}, trace.reason, interval_at(event));
    });
    chunk_.ForEachEvent("jdk.CPUTimeSamplesLost", [&](const JfrValue& event) {
      const int64_t lost = event["lostSamples"].Integer();
      const auto [stack, reason] = stacks_.Marked(Reason::kDropped);
      const int64_t period_ns = interval_at(event);
      Add(event, {Event::kCpu, 0, stack, lost, CheckedProduct(lost, period_ns)}, reason, period_ns);
    });
  }

  int64_t ExecutionInterval(int64_t time_ns) {
    if (is_async_) return settings_.Amount(kExecution, "interval").value_or(kAsyncCpuIntervalNs);
    if (const auto period = settings_.Amount(kExecution, "period", time_ns)) return *period;
    Warn("assumed_interval", "the recording does not give its sampling period; 20 ms is assumed");
    return kJdkPeriodNs;
  }

  int64_t AsyncWallInterval() const {
    if (const auto interval = settings_.Amount(kExecution, "wall")) return *interval;
    if (SampledEvent() != "wall") return kAsyncWallIntervalNs;
    return settings_.Amount(kExecution, "interval").value_or(kAsyncWallIntervalNs);
  }

  // What execution samples are of. The JDK has no such setting.
  std::string_view SampledEvent() const {
    return settings_.Text(is_async_ ? "jdk.ActiveRecording" : kExecution, "event");
  }

  void ReadExecution() {
    if (!chunk_.HasEvent(kExecution)) return;
    const std::string_view sampled = SampledEvent();
    constexpr std::string_view kClocks[] = {"", "cpu", "cpu-clock", "ctimer", "itimer", "wall"};
    if (std::ranges::count(kClocks, sampled) == 0) {
      Warn("left_out", "the samples of `" + std::string(sampled) + "` are not time; left out",
           sampled);
      return;
    }
    if (!is_async_ && sampled.empty()) {
      Warn("java_code_only",
           "the JDK samples only Java code, and only a few threads in each period, so CPU time is "
           "an estimate that reads low");
    }
    // Beside wall samples, async-profiler marks those of the CPU by giving them no state.
    const bool has_both = is_async_ && !settings_.Text(kExecution, "wall").empty();
    chunk_.ForEachEvent(kExecution, [&](const JfrValue& event) {
      const bool is_wall =
          sampled == "wall" || (has_both && event["state"].Text() != "STATE_DEFAULT");
      AddTicks(event, is_wall ? Event::kWall : Event::kCpu, 1,
               is_wall && is_async_ ? AsyncWallInterval() : ExecutionInterval(StartOf(event)));
    });
  }

  void ReadWall() {
    for (const char* const type : {"profiler.WallClockSample", "candor.WallClockSample"}) {
      const int64_t interval = settings_.Amount(type, "period").value_or(AsyncWallInterval());
      chunk_.ForEachEvent(type, [&](const JfrValue& event) {
        AddTicks(event, Event::kWall, event["samples"].Integer(), interval);
      });
    }
  }

  // The JDK draws its allocation samples from the two older events, so those tell all and more.
  void ReadAllocation() {
    const int64_t interval = settings_.Amount(kNewTlab, "alloc").value_or(0);
    if (chunk_.HasEvent(kAllocation) && !chunk_.HasEvent(kNewTlab)) {
      Warn("uncounted_objects",
           "these allocation samples do not count objects, and a thread's first may weigh what it "
           "allocated before the recording");
      return chunk_.ForEachEvent(kAllocation, [&](const JfrValue& event) {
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
    chunk_.ForEachEvent(kNewTlab, add);
    chunk_.ForEachEvent("jdk.ObjectAllocationOutsideTLAB", add);
  }

  void ReadLocks() {
    const auto add = [&](std::string_view type, const JfrValue& event, const char* class_field) {
      const int64_t threshold = (is_async_ ? settings_.Amount(kMonitor, "lock")
                                           : settings_.Amount(type, "threshold", StartOf(event)))
                                    .value_or(0);
      if (threshold > 0) {
        Warn("short_waits_missing",
             "waits for locks that were shorter than the threshold are missing");
      }
      AddWithClass(event, event[class_field],
                   {Event::kLock, 0, 0, 1, DurationOf(event["duration"]), 1}, threshold);
    };
    chunk_.ForEachEvent(kMonitor,
                        [&](const JfrValue& event) { add(kMonitor, event, "monitorClass"); });
    chunk_.ForEachEvent(kPark, [&](const JfrValue& event) {
      if (stacks_.IsParkForLock(event)) add(kPark, event, "parkedClass");
    });
  }

  void Warn(std::string_view code, std::string text, std::string_view subject = {}) {
    AddOnce(warnings_, {code, std::move(text), subject});
  }

  // What is left of a file of Candor's after `jfr scrub`.
  void ReadOwnType(const EventInfo& info) {
    chunk_.ForEachEvent(jfr::OwnTypeName(info.name), [&](const JfrValue& event) {
      if (info.IsGauge()) {
        Warn("left_out",
             "the " + std::string(info.name) + " samples may be of several dumps; left out",
             info.name);
        return;
      }
      auto [stack, reason] = stacks_.TraceOf(event["stackTrace"]);
      if (const JfrValue subject = event["subject"]; !subject.IsNull()) {
        stack = info.leaf == Leaf::kClass ? stacks_.WithClass(stack, subject)
                                          : stacks_.WithText(stack, subject);
      }
      const Sample sample{info.event, 0, stack, event["samples"].Integer(),
                          event["weight"].Integer()};
      Add(event, sample, reason, 0);
    });
  }

  void WarnOfWhatIsLeftOut() {
    Warn("other_tool", "another tool wrote this profile, so it may have lost samples unannounced");
    if (chunk_.HasEvent("jdk.DataLoss")) {
      Warn("data_loss", "the JDK's buffers overflowed, and it does not say which events it lost");
    }
    if (chunk_.HasEvent("jdk.OldObjectSample") || chunk_.HasEvent("profiler.LiveObject")) {
      Warn("left_out", "the samples of old objects cannot be scaled to the heap; left out",
           "old objects");
    }
  }

  const JfrChunk& chunk_;
  const JfrSettings& settings_;
  BoundedBuilder& builder_;
  const bool is_async_;  // written by async-profiler
  JfrStacks stacks_;
  std::map<Event, EventLedger> entries_;
  std::vector<Warning> warnings_;
};

}  // namespace

Ledger ReadForeignChunk(const JfrChunk& chunk, const JfrSettings& settings, uint32_t jvm,
                        BoundedBuilder& builder) {
  return ForeignReader(chunk, settings, jvm, builder).Read();
}

}  // namespace candor
