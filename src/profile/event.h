#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace candor {

// A row of kEvents, by its place. Only sources, and the readers of other tools' files, need an
// event's own name: all else asks the row.
enum class Event : uint8_t {
  kCpu,
  kAlloc,
  kWall,
  kLock,
  kLive,
  kTrace,
  kPinned,
  kHolder,
  kNativeMem,
  kNativeLive,
  kIo,
  kException,
  kSafepoint,
  kPageFaults,
  kContextSwitches,
  kCycles,
  kInstructions,
  kCacheMisses,
  kBranchMisses,
};

// For arrays that are indexed by event.
inline constexpr size_t kMostEvents = 24;

// What is recorded, or read, if nobody says.
inline constexpr Event kDefaultEvent = Event::kCpu;

// Of weights and intervals.
enum class Unit : uint8_t { kTime, kBytes, kCount };

enum class EventKind : uint8_t {
  kPeriodic,  // a sample for each interval of a clock
  kSampled,   // things happen, and about one is taken for each interval of their weight
  kDuration,  // things take time; the interval is a threshold, below which they are sampled
  kGauge,     // a state at the end, which has no times and does not add up over periods
};

// What stands on top of a stack's frames.
enum class Leaf : uint8_t {
  kNone,
  kState,  // a marker for a thread that was not running
  kClass,
  kText,  // a path, a peer or a reason
};

// As profiles spell it.
constexpr std::string_view NameOf(Unit unit) {
  return unit == Unit::kTime ? "nanoseconds" : unit == Unit::kBytes ? "bytes" : "count";
}

struct EventInfo {
  // Whether a sample is about something other than code: its subject.
  bool HasSubject() const { return leaf == Leaf::kClass || leaf == Leaf::kText; }
  bool IsPeriodic() const { return kind == EventKind::kPeriodic; }
  bool IsDuration() const { return kind == EventKind::kDuration; }
  bool IsGauge() const { return kind == EventKind::kGauge; }
  // One of its `things`.
  std::string_view Thing() const { return things.substr(0, things.size() - 1); }

  Event event{};
  std::string_view name;
  std::string_view title;
  Unit unit;
  EventKind kind;
  Leaf leaf = Leaf::kNone;
  bool is_elapsed = false;        // the weight is the stretch of time that ends with the sample
  bool has_histogram = false;     // of how long its things took
  bool has_calls = false;         // its things are traced calls, all counted; slow ones are samples
  bool blames_caller = false;     // a report passes over the standard library, as it does for waits
  bool is_of_new_object = false;  // taken in the constructors of its subject, which are left out
  bool has_vitals = false;        // a recording with it also keeps the JVM's own figures over time
  bool is_counter = false;        // one of perf's, which `all` leaves out
  std::optional<Event> origin{};  // of a gauge: whose samples it follows, at whose interval
  std::optional<Event> explains{};  // its samples are of those who caused that event's waits
  int64_t usual_interval = 0;

  std::string_view help{};            // of the option that has its name
  std::string_view things{};          // what a Sample's `objects` are, ending in s; not if periodic
  std::string_view subject{};         // what its subject is, as in `--by class`
  std::string_view weight_heading{};  // of a column
  std::string_view sites_title{};     // of hprof's table
  std::string_view meter{};           // what the sampled total is set beside, if anything
  std::string_view page_title{};      // on the page's button, if `title` is too long
  std::string_view page_subject{};    // in the page's legend, if `subject` says too little

  std::string_view pprof_count{}, pprof_weight{};  // Go's sample types
  std::string_view pprof_route{};                  // under /debug/pprof/
  std::string_view jfr_type{};                     // one that the JFR writer has, if one fits
};

// The event table. Saved profiles hold places in it, so a new row goes at the end.
extern const std::span<const EventInfo> kEvents;

inline const EventInfo& InfoOf(Event event) { return kEvents[static_cast<size_t>(event)]; }

// A gauge's origin, or the gauge that follows this event. The two are shown side by side.
inline std::optional<Event> PartnerOf(Event event) {
  for (const EventInfo& info : kEvents) {
    if (info.origin == event) return info.event;
  }
  return InfoOf(event).origin;
}

// Null if there is none.
const EventInfo* FindEvent(std::string_view name);

}  // namespace candor
