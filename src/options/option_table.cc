#include "src/options/option_table.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "src/options/event_options.h"
#include "src/options/quantities.h"
#include "src/options/text.h"

namespace candor {
namespace {

using Draft = OptionDraft;
using Value = std::string_view;

constexpr int kDeepest = 16384;

template <typename T>
T Choose(Value value, std::initializer_list<std::pair<Value, T>> choices, const char* wanted) {
  const std::string word = Lower(value);
  for (const auto& [name, choice] : choices) {
    if (name == word) return choice;
  }
  throw std::invalid_argument(wanted);
}

std::string Text(Value value) {
  if (value.empty()) throw std::invalid_argument("it needs a value");
  if (std::ranges::any_of(value, [](unsigned char byte) { return byte < ' '; })) {
    throw std::invalid_argument("it holds a control character");
  }
  return std::string(value);
}

void AddMonitor(Draft& draft, Value value) {
  if (ParseSwitch(value)) draft.added_events.push_back(Event::kLock);
}

void AddHeap(Draft& draft, Value value) {
  const auto [has_sites, has_dump] = Choose<std::pair<bool, bool>>(
      value, {{"sites", {true, false}}, {"dump", {false, true}}, {"all", {true, true}}},
      "give sites, dump or all");
  if (has_sites) draft.added_events.insert(draft.added_events.end(), {Event::kAlloc, Event::kLive});
  draft.options.dumps_heap = has_dump;
}

void SeekHolders(Draft& draft, Value value) {
  draft.options.holders = value.empty() ? std::chrono::seconds(1) : ParseDuration(value);
  draft.added_events.push_back(Event::kLive);
}

void ChooseHprofFormat(Draft& draft, Value value) {
  draft.wants_binary_dump =
      Choose<bool>(value, {{"a", false}, {"b", true}},
                   "give hprof's a or b, or a format's name alone, as in pprof");
  if (!draft.wants_binary_dump) draft.options.format = Format::kText;
}

void LimitMemory(Draft& draft, Value value) {
  constexpr int64_t kLeast = 8 << 20;
  draft.options.memory = ParseSize(value, int64_t{16} << 30);
  if (draft.options.memory < kLeast) throw std::invalid_argument("give at least 8m");
}

// Zero switches it off.
std::optional<std::chrono::nanoseconds> Span(Value value) {
  if (value == "0") return std::nullopt;
  const std::chrono::nanoseconds span = ParseDuration(value);
  if (span < std::chrono::seconds(1) || span > std::chrono::days(1))
    throw std::invalid_argument("give a time from 1s to 1d, or 0 for none");
  return span;
}

void ChooseEngine(Draft& draft, Value value) {
  draft.options.engine = Choose<Engine>(
      value, {{"auto", Engine::kAuto}, {"perf", Engine::kPerf}, {"timer", Engine::kTimer}},
      "give auto, perf or timer");
}

void ChooseWalker(Draft& draft, Value value) {
  draft.options.walker = Choose<WalkerChoice>(value,
                                              {{"auto", WalkerChoice::kAuto},
                                               {"asgct", WalkerChoice::kAsgct},
                                               {"tables", WalkerChoice::kTables}},
                                              "give auto, asgct or tables");
}

template <Format kFormat>
void ChooseFormat(Draft& draft, Value value) {
  if (ParseSwitch(value)) {
    draft.options.format = kFormat;
  } else if (draft.options.format == kFormat) {
    draft.options.format.reset();
  }
}

int RowsOfText(Draft& draft, Value value) {
  constexpr int kAll = 1 << 30;
  draft.options.format = Format::kText;
  return value.empty() ? kAll : ParseInteger(value, 1, kAll);
}

void ChooseLogLevel(Draft& draft, Value value) {
  draft.options.log_level = Choose<LogLevel>(value,
                                             {{"trace", LogLevel::kDebug},
                                              {"debug", LogLevel::kDebug},
                                              {"info", LogLevel::kInfo},
                                              {"warn", LogLevel::kWarning},
                                              {"warning", LogLevel::kWarning},
                                              {"error", LogLevel::kError},
                                              {"off", LogLevel::kOff},
                                              {"none", LogLevel::kOff}},
                                             "give debug, info, warn, error or off");
}

std::vector<OptionSpec> MakeTable() {
  std::vector<OptionSpec> table = EventOptions();
  const std::initializer_list<OptionSpec> others = {
      {"monitor", "", "", "the same as lock", Scope::kDump, AddMonitor},
      {"idle", "", "[=0]", "keep the wall time of pool threads that wait for a task (on)",
       Scope::kStart, [](Draft& d, Value v) { d.options.idle_workers = ParseSwitch(v); }},
      {"heap", "", "=sites|dump|all", "alloc and live; a heap dump beside the profile; or both",
       Scope::kStart, AddHeap},
      {"holders", "", "[=TIME]",
       "live, and at the end what holds those objects, for which the JVM stops up to TIME (1s)",
       Scope::kStart, SeekHolders},
      {"examine", "", "[=0]",
       "with live, end with a concurrent collection if that is needed to tell a leak from garbage",
       Scope::kStart, [](Draft& d, Value v) { d.options.examines = ParseSwitch(v); }},
      {"onlythreads", "", "=GLOB", "record only threads with such a name; may be repeated",
       Scope::kStart, [](Draft& d, Value v) { d.only_threads.push_back(Text(v)); }},
      {"interval", "", "=TIME",
       "mean CPU time between samples (10ms); without cpu, the interval of the other event",
       Scope::kStart, [](Draft& d, Value) { d.interval_min = d.interval_max = std::nullopt; }},
      {"intervalMin", "", "=TIME", "draw each interval at random from here...", Scope::kStart,
       [](Draft& d, Value v) { d.interval_min = ParseInterval(v); }},
      {"intervalMax", "", "=TIME", "...to here", Scope::kStart,
       [](Draft& d, Value v) { d.interval_max = ParseInterval(v); }},
      {"depth", "maxFrames jstackdepth", "=N", "frames kept (2048)", Scope::kStart,
       [](Draft& d, Value v) { d.options.depth = ParseInteger(v, 1, kDeepest); }},
      {"duration", "timeout", "=TIME", "stop after TIME", Scope::kStart,
       [](Draft& d, Value v) { d.options.duration = ParseDuration(v); }},
      {"memory", "", "=SIZE", "the most that Candor holds (64m); then rare stacks are folded",
       Scope::kStart, LimitMemory},
      {"window", "", "=TIME", "keep that much of the past by the second, for last", Scope::kStart,
       [](Draft& d, Value v) { d.options.window = Span(v); }},
      {"last", "", "=TIME", "dump only that much of the past", Scope::kDump,
       [](Draft& d, Value v) { d.options.last = ParseDuration(v); }},
      {"loop", "", "=TIME", "write a new file for each such period", Scope::kStart,
       [](Draft& d, Value v) { d.options.loop = Span(v); }},
      {"keep", "", "=N", "remove the files of all but the last N periods", Scope::kStart,
       [](Draft& d, Value v) { d.options.keep = ParseInteger(v, 1, 100'000); }},
      {"oneoff", "", "", "a new profile, from the default options, that leaves the settings alone",
       Scope::kStart, [](Draft& d, Value v) { d.options.one_off = ParseSwitch(v); }},
      {"engine", "", "=auto|perf|timer", "what times the CPU samples (auto)", Scope::kStart,
       ChooseEngine},
      {"walker", "", "=auto|asgct|tables", "what walks Java stacks (auto)", Scope::kStart,
       ChooseWalker},
      {"native", "", "[=0]", "record native and JVM frames (on)", Scope::kStart,
       [](Draft& d, Value v) { d.options.native_frames = ParseSwitch(v); }},
      {"kernel", "", "", "record the kernel's frames too, where perf events are allowed",
       Scope::kStart, [](Draft& d, Value v) { d.options.kernel_frames = ParseSwitch(v); }},
      {"file", "logPath", "=PATH",
       "the output (candor-%p.collapsed); %p pid, %t time, %n sequence, %{VARIABLE}", Scope::kDump,
       [](Draft& d, Value v) {
         d.options.file = Text(v);
         d.options.names_heap_dump = d.options.is_file_named_for_format = false;
       }},
      {"collapsed", "", "", "write collapsed stacks, whatever the extension", Scope::kDump,
       ChooseFormat<Format::kCollapsed>},
      {"flamegraph", "html", "", "write one HTML page, whatever the extension", Scope::kDump,
       ChooseFormat<Format::kHtml>},
      {"pprof", "", "", "write pprof, whatever the extension", Scope::kDump,
       ChooseFormat<Format::kPprof>},
      {"text", "", "", "write a report, whatever the extension", Scope::kDump,
       ChooseFormat<Format::kText>},
      {"jfr", "", "", "write JFR, whatever the extension", Scope::kDump,
       ChooseFormat<Format::kJfr>},
      {"otlp", "", "", "write OpenTelemetry's profiles, whatever the extension", Scope::kDump,
       ChooseFormat<Format::kOtlp>},
      {"tree", "", "", "write a call tree as text, whatever the extension", Scope::kDump,
       ChooseFormat<Format::kTree>},
      {"flat", "", "[=N]", "text, with N methods", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.rows = RowsOfText(d, v); }},
      {"traces", "", "[=N]", "text, with N sites", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.site_rows = RowsOfText(d, v); }},
      {"format", "", "=a|b", "hprof's: a is text, and b goes with heap=dump", Scope::kDump,
       ChooseHprofFormat},
      {"cutoff", "", "=SHARE", "in text, list every row with that share, such as 0.01 or 1%",
       Scope::kDump, [](Draft& d, Value v) { d.options.view.cutoff = ParseShare(v); }},
      {"doe", "", "[=n]", "write the profile when the JVM exits (on)", Scope::kStart,
       [](Draft& d, Value v) { d.options.dumps_on_exit = ParseSwitch(v); }},
      {"force", "", "[=n]", "replace an existing file (on); with n, add the pid to the name",
       Scope::kDump, [](Draft& d, Value v) { d.options.replaces_files = ParseSwitch(v); }},
      {"threads", "thread", "", "put each stack under its thread", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.threads = ParseSwitch(v); }},
      {"lines", "lineno", "", "show line numbers", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.lines = ParseSwitch(v); }},
      {"sig", "", "", "show signatures", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.signatures = ParseSwitch(v); }},
      {"ann", "", "", "show each frame's kind; implies walker=tables", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.kinds = ParseSwitch(v); }},
      {"simple", "", "", "show methods without their packages", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.drops_packages = ParseSwitch(v); }},
      {"dot", "", "", "show packages with dots", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.has_dots = ParseSwitch(v); }},
      {"reverse", "", "", "turn stacks round, leaf first", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.is_reversed = ParseSwitch(v); }},
      {"include", "", "=PATTERN",
       "keep only stacks with a frame or thread of such a whole name; may be repeated",
       Scope::kDump, [](Draft& d, Value v) { d.include.push_back(Text(v)); }},
      {"exclude", "", "=PATTERN", "leave such stacks out", Scope::kDump,
       [](Draft& d, Value v) { d.exclude.push_back(Text(v)); }},
      {"title", "", "=TEXT", "of the page", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.title = Text(v); }},
      {"minwidth", "", "=PERCENT", "in the page and the tree, leave out narrower frames",
       Scope::kDump,
       [](Draft& d, Value v) {
         d.options.view.least_width = ParseShare(std::string(v) + (v.ends_with('%') ? "" : "%"));
       }},
      {"total", "", "", "give time in nanoseconds, not in intervals", Scope::kDump,
       [](Draft& d, Value v) { d.options.view.total = ParseSwitch(v); }},
      {"ledger", "", "=PATH", "also write the ledger, as JSON", Scope::kDump,
       [](Draft& d, Value v) { d.options.ledger = Text(v); }},
      {"start", "", "[=0]", "record from the JVM's start; with 0, wait for a command",
       Scope::kLaunch, [](Draft& d, Value v) { d.options.start = ParseSwitch(v); }},
      {"optional", "", "", "let the JVM start even if Candor cannot, and yield to a second Candor",
       Scope::kLaunch, [](Draft& d, Value v) { d.options.optional = ParseSwitch(v); }},
      {"stream", "", "", "for candor run: keep the file in its own format, a second behind",
       Scope::kLaunch, [](Draft& d, Value v) { d.options.streams = ParseSwitch(v); }},
      {"port", "", "=N", "serve the TCP controller; 0 picks a free port", Scope::kLaunch,
       [](Draft& d, Value v) { d.options.port = ParseInteger(v, 0, UINT16_MAX); }},
      {"http", "", "=N", "serve pprof, the page and metrics over HTTP; 0 picks a free port",
       Scope::kLaunch,
       [](Draft& d, Value v) { d.options.http_port = ParseInteger(v, 0, UINT16_MAX); }},
      {"host", "", "=HOST", "their address (127.0.0.1); any but loopback needs tokenfile",
       Scope::kLaunch, [](Draft& d, Value v) { d.options.host = Text(v); }},
      {"tokenfile", "", "=PATH", "the secret that their clients must give", Scope::kLaunch,
       [](Draft& d, Value v) { d.options.token_file = Text(v); }},
      {"log", "", "=PATH", "append the log to PATH, not to standard error", Scope::kLaunch,
       [](Draft& d, Value v) { d.options.log = Text(v); }},
      {"loglevel", "", "=LEVEL", "debug, info (the default), warn, error or off", Scope::kLaunch,
       ChooseLogLevel},
      {"verbose", "", "[=n]", "hprof's: n is loglevel=warn", Scope::kLaunch,
       [](Draft& d,
          Value
              v) { d.options.log_level = ParseSwitch(v) ? LogLevel::kInfo : LogLevel::kWarning; }},
      {"help", "", "", "print this list and exit", Scope::kLaunch,
       [](Draft& d, Value v) { d.options.help = ParseSwitch(v); }},
  };
  table.insert(table.end(), others);
  return table;
}

}  // namespace

std::span<const OptionSpec> OptionTable() {
  // Never destroyed: the control thread can outlive the static objects.
  static const auto* const kTable = new std::vector(MakeTable());
  return *kTable;
}

}  // namespace candor
