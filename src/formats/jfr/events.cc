#include "src/formats/jfr/events.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <string>

#include "src/formats/ledger_json.h"
#include "src/formats/safe_text.h"
#include "src/profile/locks.h"
#include "src/profile/thread_groups.h"

namespace candor::jfr {
namespace {

constexpr std::string_view kRunnable = "STATE_RUNNABLE";
constexpr int64_t kNoValue = INT64_MIN;
constexpr int kNoAddress = 0;

// Where the innermost frames were dropped or folded, the JDK's synchronizers are known by name.
bool IsPark(const Profile& profile, StackId stack, std::string_view lock_class) {
  if (lock_class.starts_with("java.util.concurrent.") && lock_class.ends_with("Sync")) return true;
  if (stack == StackTree::kEmpty) return false;
  return IsParkMethod(profile.functions[profile.frames[profile.stacks.Leaf(stack)].function].name);
}

// By the innermost method that tells.
Type TypeOfCall(const Profile& profile, StackId stack, std::string_view peer) {
  const bool is_file = peer.starts_with('/') || peer == "pipe" || peer == "other paths";
  for (; stack != StackTree::kEmpty; stack = profile.stacks.Caller(stack)) {
    const Frame& frame = profile.frames[profile.stacks.Leaf(stack)];
    const std::string_view name = profile.functions[frame.function].name;
    const auto has = [&](std::string_view part) {
      return name.find(part, name.rfind('.')) != name.npos;
    };
    if (frame.kind == FrameKind::kClass) continue;
    if (has(".force") || has(".sync")) return Type::kFileForce;
    if (has("rite") || has("end") || has("ransfer"))
      return is_file ? Type::kFileWrite : Type::kSocketWrite;
    if (has("ead") || has("eceive") || has("ccept") || has("onnect")) break;
  }
  return is_file ? Type::kFileRead : Type::kSocketRead;
}

// Of `10.0.0.7:5432`; zero if it is not of that form.
int PortOf(std::string_view peer) {
  const std::string_view digits = peer.substr(std::min(peer.rfind(':'), peer.size() - 1) + 1);
  int port = 0;
  const bool is_whole = std::from_chars(digits.begin(), digits.end(), port).ptr == digits.end();
  return is_whole && peer.find(' ') == std::string_view::npos ? port : 0;
}

std::string_view StateOf(std::string_view marker, StackId stack) {
  if (marker == "[waiting]") return "STATE_SLEEPING";
  if (marker == "[blocked]") return "STATE_BLOCKED_ON_MONITOR_ENTER";
  return stack == StackTree::kEmpty ? "STATE_UNKNOWN" : kRunnable;
}

}  // namespace

Events::Events(const Profile& profile, Constants& constants)
    : profile_(profile), constants_(constants), subjects_(profile.samples.size()) {}

std::vector<Type> Events::TypesOf(Event event) const {
  const Type type = TypeOf(InfoOf(event));
  if (type == Type::kMonitorEnter) return {type, Type::kThreadPark};
  if (type == Type::kSocketRead)
    return {type, Type::kSocketWrite, Type::kFileRead, Type::kFileWrite, Type::kFileForce};
  // Tools draw every execution sample in one graph, whatever its state, and no other sample.
  const auto takes_execution_samples = [](const EventLedger& entry) {
    return TypeOf(InfoOf(entry.event)) == Type::kExecutionSample;
  };
  if (type == Type::kWallClockSample &&
      std::ranges::none_of(profile_.ledger.events, takes_execution_samples)) {
    return {Type::kExecutionSample};
  }
  return {type};
}

void Events::AddSetting(Type type, std::string_view name, std::string_view value) {
  records_.PutRecord(Type::kActiveSetting, profile_.timeline.start_ns, type, name, value);
}

void Events::AddAccount(const Ledger& ledger) {
  records_.PutRecord(Type::kLedger, profile_.timeline.end_ns, kExactVersion, LedgerJson(ledger));
  for (const EventLedger& entry : ledger.events) {
    for (const Type type : TypesOf(entry.event)) {
      AddSetting(type, "enabled", "true");
      if (!InfoOf(entry.event).IsPeriodic()) continue;
      AddSetting(type, "period", std::to_string(PeriodOf(entry)) + " ns");
      if (type == Type::kExecutionSample) AddSetting(type, "event", InfoOf(entry.event).name);
    }
  }
}

void Events::AddJvms() {
  for (size_t i = 1; i < profile_.jvms.size(); ++i) {
    const Jvm& jvm = profile_.jvms[i];
    const auto as_lines = [](const auto& texts) {
      std::string lines;
      for (const std::string& text : texts) lines += (lines.empty() ? "" : "\n") + SafeText(text);
      return lines;
    };
    records_.PutRecord(Type::kJvm, profile_.timeline.start_ns, SafeText(jvm.main), jvm.pid,
                       SafeText(jvm.host), jvm.start_ns, SafeText(jvm.version),
                       SafeText(jvm.collector), as_lines(jvm.flags), jvm.cpu_limit_millicores,
                       jvm.memory_limit_bytes, as_lines(jvm.own_packages));
  }
}

// A leaf that is a subject or a state moves from the stack to a field.
Events::Subject Events::Describe(const Sample& sample) {
  Subject subject{TypesOf(sample.event).front(), constants_.ThreadKey(sample.thread), kNull, kNull};
  bool moves_leaf = false;
  const Leaf leaf = InfoOf(sample.event).leaf;
  if (leaf == Leaf::kText) {
    const std::string_view text = LeafName(profile_, sample.stack, FrameKind::kClass);
    moves_leaf = !text.empty();
    if (moves_leaf && subject.type >= Type::kFirstOwn)
      subject.detail = constants_.SymbolKey(SafeText(text));
    subject.text = SafeText(text);
    if (subject.type == Type::kSocketRead) subject.type = TypeOfCall(profile_, sample.stack, text);
  } else if (leaf == Leaf::kClass) {
    const std::string_view type_name = LeafName(profile_, sample.stack, FrameKind::kClass);
    moves_leaf = !type_name.empty();
    subject.detail = constants_.ClassKey(type_name);
    if (subject.type == Type::kMonitorEnter && moves_leaf &&
        IsPark(profile_, profile_.stacks.Caller(sample.stack), type_name)) {
      subject.type = Type::kThreadPark;
    }
  } else if (leaf == Leaf::kState && subject.type < Type::kFirstOwn) {
    // A million threads would be too many events of one interval each.
    if (IsGroup(profile_.threads[sample.thread].tid)) subject.type = Type::kWallClockSample;
    const std::string_view marker = LeafName(profile_, sample.stack, FrameKind::kMarker);
    moves_leaf = marker == "[waiting]" || marker == "[blocked]";
    subject.detail = constants_.StateKey(StateOf(marker, sample.stack));
  } else {
    subject.detail = constants_.StateKey(kRunnable);
  }
  subject.stack =
      constants_.StackKey(moves_leaf ? profile_.stacks.Caller(sample.stack) : sample.stack);
  return subject;
}

// A small profile can have any weights, and so ask for any number of events.
void Events::CountRepeats(int64_t count) {
  constexpr int64_t kMostRepeats = 32'000'000;
  if (count > kMostRepeats - repeats_) {
    throw std::runtime_error("this profile would be over 32 million events in JFR");
  }
  repeats_ += count;
}

void Events::AddOwn(const Part& part, int64_t duration_ns, const Subject& subject) {
  Bytes detail;
  if (InfoOf(profile_.samples[part.sample].event).HasSubject()) detail.Put(subject.detail);
  records_.PutRecord(subject.type, part.time_ns, duration_ns, subject.thread, subject.stack,
                     part.weight, part.count, detail);
}

// Waits that the profile has only as a sum are each given the mean.
void Events::AddWaits(const Part& part, const Subject& subject) {
  const auto& [type, thread, stack, lock_class, text] = subject;
  const int64_t waits = std::max<int64_t>(part.count, 1);
  CountRepeats(waits);
  for (int64_t i = 0; i < waits; ++i) {
    const int64_t wait_ns = part.weight / waits + (i < part.weight % waits ? 1 : 0);
    const int64_t start_ns = std::max<int64_t>(part.time_ns - wait_ns, 0);
    if (type == Type::kThreadPark) {
      records_.PutRecord(type, start_ns, wait_ns, thread, stack, lock_class, kNoValue, kNoValue,
                         kNoAddress);
    } else if (type == Type::kMonitorEnter) {
      records_.PutRecord(type, start_ns, wait_ns, thread, stack, lock_class, kNull, kNoAddress);
    } else if (type == Type::kSocketRead || type == Type::kSocketWrite) {
      const int port = PortOf(text);
      const std::string_view host =
          std::string_view(text).substr(0, port == 0 ? text.size() : text.rfind(':'));
      records_.PutRecord(type, start_ns, wait_ns, thread, stack, host, host, port, kNoValue);
    } else if (type == Type::kFileRead || type == Type::kFileWrite) {
      records_.PutRecord(type, start_ns, wait_ns, thread, stack, text, kNoValue);
    } else if (type == Type::kFileForce || type == Type::kPinned) {
      records_.PutRecord(type, start_ns, wait_ns, thread, stack, text);
    } else {
      AddOwn({start_ns, part.sample, 1, wait_ns}, wait_ns, subject);
    }
  }
}

void Events::AddPart(const Part& part) {
  std::optional<Subject>& subject = subjects_[part.sample];
  if (!subject) subject = Describe(profile_.samples[part.sample]);
  const auto& [type, thread, stack, detail, text] = *subject;
  switch (type) {
    case Type::kExecutionSample:
      CountRepeats(part.count);
      for (int64_t i = 0; i < part.count; ++i) {
        records_.PutRecord(type, part.time_ns, thread, stack, detail);
      }
      return;
    case Type::kWallClockSample:
      if (part.count > 0) records_.PutRecord(type, part.time_ns, thread, stack, detail, part.count);
      return;
    case Type::kAllocationSample:
      return records_.PutRecord(type, part.time_ns, thread, stack, detail, part.weight);
    case Type::kOldObjectSample: {
      constexpr int kDuration = 0, kHeapUsage = 0;
      constexpr uint32_t kNoLength = 0x8000'0000;
      // Mission Control takes objects at one address for one.
      const Key object = constants_.OldObjectKey(part.sample + 1, detail);
      return records_.PutRecord(type, part.time_ns, kDuration, thread, stack, part.time_ns,
                                part.weight, kNoValue, kHeapUsage, object, kNoLength, kNull);
    }
    case Type::kExceptionThrow:
      return records_.PutRecord(type, part.time_ns, 0, thread, stack, "", detail, part.weight);
    case Type::kPinned:
      return AddWaits(part, *subject);
    default:
      const EventInfo& info = InfoOf(profile_.samples[part.sample].event);
      return info.IsDuration() && info.is_elapsed ? AddWaits(part, *subject)
                                                  : AddOwn(part, 0, *subject);
  }
}

void Events::AddPause(const Span& pause, uint32_t number) {
  records_.PutRecord(Type::kGcPause, pause.time_ns, pause.duration_ns, kNull, number,
                     pause.name.empty() ? "GC Pause" : "GC Pause (" + SafeText(pause.name) + ")");
  if (pause.inner_ns > 0)
    records_.PutRecord(Type::kSafepointSync, pause.time_ns, pause.inner_ns, kNull, number);
}

}  // namespace candor::jfr
