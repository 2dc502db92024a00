#include "src/formats/read/jfr_causes.h"

#include <algorithm>
#include <set>

#include "src/formats/read/limits.h"

namespace candor {
namespace {

void ReadPauses(ForeignChunk& in) {
  std::map<int64_t, std::string> causes;
  in.chunk.ForEachEvent("jdk.GarbageCollection", [&](const JfrValue& event) {
    const std::string name = event["name"].Text();
    const bool is_full = name == "G1Full" || name == "SerialOld" || name == "ParallelOld";
    const bool is_young = name.ends_with("New") || name == "ParallelScavenge";
    kTableLimit.Check(causes.size());
    causes[event["gcId"].Integer()] = (is_full    ? "full, "
                                       : is_young ? "young, "
                                                  : "concurrent cycle, ") +
                                      event["cause"].Text();
  });
  in.chunk.ForEachEvent("jdk.GCPhasePause", [&](const JfrValue& event) {
    const auto cause = causes.find(event["gcId"].Integer());
    in.builder.AddSpan({.time_ns = in.StartOf(event),
                        .duration_ns = in.DurationOf(event["duration"]),
                        .name = cause == causes.end() ? "" : cause->second});
  });
  // The JDK does not say who was late.
  in.chunk.ForEachEvent("jdk.SafepointBegin", [&](const JfrValue& event) {
    const StackId stack = in.stacks.WithMarker(StackTree::kEmpty, "no stack recorded");
    in.Add(event, {Event::kSafepoint, 0, stack, 1, in.DurationOf(event["duration"]), 1},
           Reason::kNone, 0);
  });
}

template <typename Subject>
void ReadWaits(ForeignChunk& in, const char* type, Event kind, Subject subject_of) {
  in.chunk.ForEachEvent(type, [&](const JfrValue& event) {
    const int64_t threshold = in.settings.Amount(type, "threshold", in.StartOf(event)).value_or(0);
    const std::string_view throttle = in.settings.Text(type, "throttle");
    if (threshold > 0 || (!throttle.empty() && throttle != "off")) {
      const std::string name(InfoOf(kind).name);
      in.Warn("short_waits_missing",
              "'" + name + "' lacks what was under the JDK's threshold or over its rate", name);
    }
    const auto [stack, reason] = in.stacks.TraceOf(event["stackTrace"]);
    in.Add(event,
           {kind, 0, in.stacks.WithText(stack, subject_of(event)), 1,
            in.DurationOf(event["duration"]), 1},
           reason, threshold);
  });
}

std::string PeerOf(const JfrValue& event) {
  const int64_t port = event["port"].Integer();
  const std::string address = JfrStacks::TextOf(event["address"]);
  return port == 0 ? address : address + ':' + std::to_string(port);
}

void ReadExceptions(ForeignChunk& in) {
  constexpr const char* kType = "jdk.JavaExceptionThrow";
  in.chunk.ForEachEvent(kType, [&](const JfrValue& event) {
    if (const std::string_view throttle = in.settings.Text(kType, "throttle");
        !throttle.empty() && throttle != "off")
      in.Warn(
          "left_out",
          "the JDK recorded at most " + std::string(throttle.substr(0, 20)) + " of the exceptions",
          "exception");
    const JfrValue type = event["thrownClass"];
    const auto [stack, reason] = in.stacks.TraceOfMaker(event["stackTrace"], type);
    const int64_t weight = std::max<int64_t>(JfrAmount(event["weight"].Integer()), 1);
    in.Add(event,
           {Event::kException, 0, in.stacks.WithClass(stack, type), 1, weight,
            static_cast<double>(weight)},
           reason, 1);
  });
}

// A sample is taken each time that the bytes add up to the interval.
void ReadNativeMemory(ForeignChunk& in, JfrNativeBlocks& blocks) {
  struct Change {
    int64_t ticks, address;
    std::optional<std::pair<Sample, Reason>> block;
  };
  std::vector<Change> changes;
  blocks.interval = in.settings.Amount("profiler.Malloc", "nativemem").value_or(blocks.interval);
  in.chunk.ForEachEvent("profiler.Malloc", [&](const JfrValue& event) {
    const int64_t size = std::max<int64_t>(JfrAmount(event["size"].Integer()), 1);
    const int64_t bytes = std::max(size, blocks.interval);
    const auto [stack, reason] = in.stacks.TraceOf(event["stackTrace"]);
    Sample sample{Event::kNativeMem,
                  0,
                  stack,
                  1,
                  bytes,
                  static_cast<double>(bytes) / static_cast<double>(size)};
    in.Add(event, sample, reason, blocks.interval);
    sample.event = Event::kNativeLive;
    sample.thread = in.stacks.ThreadOf(event["eventThread"]);
    changes.push_back(
        {event["startTime"].Integer(), event["address"].Integer(), std::pair(sample, reason)});
  });
  // Every `free` is recorded, and few are of a sampled block.
  std::set<int64_t> sampled;
  for (const Change& change : changes) sampled.insert(change.address);
  in.chunk.ForEachEvent("profiler.Free", [&](const JfrValue& event) {
    blocks.has_frees = true;
    const int64_t address = event["address"].Integer();
    if (sampled.contains(address) || blocks.by_address.contains(address))
      changes.push_back({event["startTime"].Integer(), address, std::nullopt});
    kMomentLimit.Check(changes.size());
  });
  std::ranges::stable_sort(changes, {}, &Change::ticks);
  for (const Change& change : changes) {
    blocks.by_address.erase(change.address);
    if (change.block) blocks.by_address.emplace(change.address, *change.block);
  }
}

}  // namespace

void JfrNativeBlocks::AddTo(BoundedBuilder& builder, LedgerSum& ledger) const {
  if (!has_frees) return;
  EventLedger entry{Event::kNativeLive, "imported", interval};
  for (const auto& [address, block] : by_address) {
    builder.AddSample(block.first);
    entry.sampled_total = CheckedSum(entry.sampled_total, block.first.weight);
    entry.Count(block.second, 1);
  }
  ledger.Add({.events = {entry}, .warnings = {}}, Relation::kOtherEvents);
}

void ReadCauses(ForeignChunk& in, JfrNativeBlocks& blocks) {
  ReadPauses(in);
  // Before JDK 24 it gives no reason.
  ReadWaits(in, "jdk.VirtualThreadPinned", Event::kPinned,
            [](const JfrValue& event) { return JfrStacks::TextOf(event["pinnedReason"]); });
  for (const char* const type : {"jdk.SocketRead", "jdk.SocketWrite"})
    ReadWaits(in, type, Event::kIo, PeerOf);
  for (const char* const type : {"jdk.FileRead", "jdk.FileWrite", "jdk.FileForce"})
    ReadWaits(in, type, Event::kIo,
              [](const JfrValue& event) { return JfrStacks::TextOf(event["path"]); });
  ReadExceptions(in);
  ReadNativeMemory(in, blocks);
}

}  // namespace candor
