#pragma once

#include <bitset>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/formats/format.h"
#include "src/formats/view.h"
#include "src/options/trace_pattern.h"
#include "src/profile/event.h"
#include "src/profile/warning.h"

namespace candor {

// The path that stands for no file.
inline constexpr std::string_view kDiscard = "/dev/null";

enum class Engine : uint8_t { kAuto, kPerf, kTimer };
enum class WalkerChoice : uint8_t { kAuto, kAsgct, kTables };
enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError, kOff };

// Where options are given. Each place takes those of the places after it too.
enum class Scope : uint8_t { kLaunch, kStart, kDump };

// What a recording samples, and how much of it is kept.
struct SamplingOptions {
  bool Has(Event event) const;
  bool HasCounter() const;
  bool HasKind(EventKind kind) const;
  bool Traces() const;
  bool IsOptional(Event event) const { return optional_events.test(static_cast<size_t>(event)); }
  bool IsForced(Event event) const { return forced.test(static_cast<size_t>(event)); }
  std::chrono::nanoseconds MeanInterval() const { return (interval_min + interval_max) / 2; }

  // The mean weight of one sample, or for a duration the least, in the event's unit.
  int64_t IntervalOf(Event event) const;
  void SetInterval(Event event, int64_t interval);

  bool operator==(const SamplingOptions&) const = default;

  std::vector<Event> events = {kDefaultEvent};  // the first goes to `file`
  std::chrono::nanoseconds interval_min{InfoOf(kDefaultEvent).usual_interval};
  std::chrono::nanoseconds interval_max = interval_min;
  std::map<Event, int64_t> unusual_intervals;  // of the other events
  std::bitset<kMostEvents> forced;             // in spite of a known harm
  std::bitset<kMostEvents> optional_events;    // only `all` asked for them
  std::vector<TracePattern> traces;
  std::optional<std::chrono::nanoseconds> holders;  // how long the heap may be walked at the end
  bool examines = false;  // a concurrent collection may be asked for at the end
  bool idle_workers = true;
  std::vector<std::string> only_threads;  // globs; empty for all
  int64_t memory = 64 << 20;
  std::optional<std::chrono::nanoseconds> window;
  int depth = 2048;
  Engine engine = Engine::kAuto;
  WalkerChoice walker = WalkerChoice::kAuto;
  bool native_frames = true;
  bool kernel_frames = false;
  std::optional<std::chrono::nanoseconds> duration;
  bool one_off = false;
};

// Where a profile goes, when, and in what form.
struct OutputOptions {
  Format FileFormat() const;
  bool WritesInPieces() const;
  bool operator==(const OutputOptions&) const = default;

  std::string file = "candor-%p.collapsed";
  std::optional<Format> format;  // whatever the extension
  bool is_file_named_for_format = false;
  std::string ledger;
  bool is_file_confined = false;  // named over the network
  bool is_ledger_confined = false;
  View view;
  std::optional<std::chrono::nanoseconds> last;  // for a dump
  std::optional<std::chrono::nanoseconds> loop;
  std::optional<int> keep;
  bool dumps_heap = false;
  bool names_heap_dump = false;  // `file` is the name that was given for it, and `.txt`
  bool dumps_on_exit = true;
  bool replaces_files = true;
  bool streams = false;  // in the pieces of pieces.h
};

// What holds for as long as the agent is loaded.
struct LaunchOptions {
  bool operator==(const LaunchOptions&) const = default;

  bool start = true;
  bool optional = false;
  std::optional<int> port;
  std::optional<int> http_port;
  std::string host = "127.0.0.1";
  std::string token_file;
  std::string log;
  LogLevel log_level = LogLevel::kInfo;
  bool help = false;
};

// All that a text of options can say. Code takes the narrowest part that it needs.
struct Options : SamplingOptions, OutputOptions, LaunchOptions {
  bool operator==(const Options&) const = default;

  std::vector<Warning> unheeded;  // of the options just read that have no effect
};

std::optional<Format> FormatByExtension(const std::string& file);

// Lays `NAME=VALUE,NAME,...` over `base`. Throws std::invalid_argument, in one line that names the
// option at fault.
Options ParseOptions(std::string_view text, Scope scope, Options base = {});

// The same for one option, whose value may hold commas.
Options SetOption(std::string_view name, std::string_view value, Scope scope, Options base);

std::string OptionsHelp();

}  // namespace candor
