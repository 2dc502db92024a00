#include "src/options/options.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "src/options/asprof_options.h"
#include "src/options/event_options.h"
#include "src/options/option_table.h"
#include "src/options/quantities.h"
#include "src/options/text.h"
#include "src/options/unheeded.h"

namespace candor {
namespace {

const OptionSpec& FindOption(std::string_view name) {
  const std::string wanted = Lower(name);
  std::vector<std::string_view> known;
  for (const OptionSpec& spec : OptionTable()) {
    std::vector<std::string_view> spellings = Split(spec.aliases, " ");
    spellings.insert(spellings.begin(), spec.name);
    for (const std::string_view spelling : spellings) {
      if (Lower(spelling) == wanted) return spec;
      known.push_back(spelling);
    }
  }
  throw std::invalid_argument("unknown option " + Quoted(name) + "; the nearest is " +
                              Quoted(Nearest(name, known)) + ", and 'help' lists them all");
}

// A shell leaves the quotes on inside JAVA_TOOL_OPTIONS or a request.
std::string_view Unquoted(std::string_view value) {
  const bool quoted = value.size() >= 2 && value.front() == value.back() &&
                      (value.front() == '"' || value.front() == '\'');
  return quoted ? value.substr(1, value.size() - 2) : value;
}

template <typename Action>
void Blaming(std::string_view name, std::string_view value, Action action) {
  try {
    action();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("option " + Quoted(std::string(name).append("=").append(value)) +
                                ": " + error.what());
  }
}

void Apply(std::string_view name, std::string_view value, Scope scope, OptionDraft& draft) {
  const OptionSpec& spec = FindOption(name);
  if (scope > spec.last_scope) {
    throw std::invalid_argument(
        "option " + Quoted(name) + " can be given only " +
        (spec.last_scope == Scope::kLaunch ? "at launch" : "at launch or start"));
  }
  if (spec.name == "last" && scope != Scope::kDump)
    throw std::invalid_argument("option 'last' is for dump; to keep the recent past, give window");
  draft.given[spec.name] = Unquoted(value);
  Blaming(name, value, [&] { spec.apply(draft, Unquoted(value)); });
}

void SettleEvents(OptionDraft& draft) {
  Options& options = draft.options;
  if (!draft.chosen_events.empty() || draft.wants_all_events) {
    options.events.clear();
    options.optional_events.reset();
  }
  if (draft.wants_all_events && draft.chosen_events.empty()) options.events = {kDefaultEvent};
  for (const std::vector<Event>& events : {draft.chosen_events, draft.added_events}) {
    for (const Event event : events) {
      if (!options.Has(event)) options.events.push_back(event);
      options.optional_events.reset(static_cast<size_t>(event));
    }
  }
  for (const EventInfo& info : kEvents) {
    if (!draft.wants_all_events || info.has_calls || info.is_counter || options.Has(info.event))
      continue;
    options.events.push_back(info.event);
    options.optional_events.set(static_cast<size_t>(info.event));
  }
}

// Of an event that counts no time. A small bare size was most likely meant as milliseconds.
std::optional<int64_t> AsAmount(const EventInfo& info, std::string_view text) {
  try {
    const int64_t amount = ParseIntervalOf(info, text);
    return info.unit != Unit::kBytes || amount >= 1024 ? std::optional(amount) : std::nullopt;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

// The events whose interval `interval` may set. As in async-profiler, without the default event
// it is for the one that there is.
std::vector<const EventInfo*> OpenToInterval(const OptionDraft& draft) {
  std::vector<const EventInfo*> open;
  if (draft.options.Has(kDefaultEvent)) return open;
  for (const Event event : draft.options.events) {
    const EventInfo& info = InfoOf(InfoOf(event).origin.value_or(event));
    if (!draft.HasValueFor(info.name)) open.push_back(&info);
  }
  return open;
}

void SettleInterval(OptionDraft& draft) {
  Options& options = draft.options;
  const std::vector<const EventInfo*> open = OpenToInterval(draft);
  if (const auto given = draft.given.find("interval"); given != draft.given.end()) {
    for (const EventInfo* const info : open) {
      if (info->unit == Unit::kTime || options.HasKind(EventKind::kPeriodic)) continue;
      if (info->is_counter) {
        return Blaming("interval", given->second, [&] {
          options.SetInterval(info->event, ParseIntervalOf(*info, given->second));
        });
      }
      if (const auto amount = AsAmount(*info, given->second))
        return options.SetInterval(info->event, *amount);
    }
    Blaming("interval", given->second, [&] {
      const std::chrono::nanoseconds time = ParseInterval(given->second);
      draft.interval_min = draft.interval_min.value_or(time);
      draft.interval_max = draft.interval_max.value_or(time);
    });
  }
  const auto first = draft.interval_min.value_or(options.interval_min);
  const auto second = draft.interval_max.value_or(options.interval_max);
  options.interval_min = std::min(first, second);
  options.interval_max = std::max(first, second);
  const auto taker = std::ranges::find_if(open, [&](const EventInfo* info) {
    return info->unit == Unit::kTime && (info->IsPeriodic() || options.events.size() == 1);
  });
  if (draft.interval_min && taker != open.end()) {
    options.SetInterval((*taker)->event, options.MeanInterval().count());
  } else {
    draft.is_interval_used = options.Has(kDefaultEvent) || options.events.empty();
  }
}

void SettleTraces(OptionDraft& draft, Scope scope) {
  Options& options = draft.options;
  if (draft.traces.empty()) return;
  options.traces = draft.traces;
  options.SetInterval(TracingEvent().event,
                      std::ranges::min(draft.traces, {}, &TracePattern::threshold_ns).threshold_ns);
  // Collapsed stacks have no room for hprof's table.
  if (scope == Scope::kLaunch && std::ranges::any_of(draft.traces, &TracePattern::is_times) &&
      !options.format && options.file == Options().file) {
    options.format = Format::kText;
  }
}

void SettleFiles(OptionDraft& draft) {
  Options& options = draft.options;
  // With hprof, the name is the heap dump's.
  if (options.dumps_heap && options.file != kDiscard && !FormatByExtension(options.file) &&
      (draft.wants_binary_dump || Lower(options.file).ends_with(".hprof"))) {
    options.file += ".txt";
    options.names_heap_dump = true;
  }
  if (options.is_file_named_for_format && options.file.starts_with("candor-%p."))
    options.file = Options().file;
  options.is_file_named_for_format = options.format && options.file == Options().file;
  if (options.is_file_named_for_format)
    options.file.replace(options.file.find('.'), SIZE_MAX, InfoOf(*options.format).extensions[0]);
  // Collapsed stacks under these names would mislead.
  if (!options.format &&
      (Lower(options.file).ends_with(".svg") || Lower(options.file).ends_with(".hprof"))) {
    throw std::invalid_argument(
        "cannot write " + Quoted(options.file) +
        ": end the name in .html, .pb.gz, .jfr, .txt or .collapsed, or name a format");
  }
  if (draft.wants_binary_dump && !options.dumps_heap)
    throw std::invalid_argument(
        "option 'format=b': only heap=dump is written in hprof's binary format");
  if (options.dumps_heap && options.loop)
    throw std::invalid_argument(
        "option 'heap=dump' does not go with 'loop'; use 'candor heapdump'");
  if (options.file == kDiscard && (options.dumps_heap || options.loop))
    throw std::invalid_argument(std::string("option '") + (options.loop ? "loop" : "heap=dump") +
                                "' needs a file");
  if (draft.given.contains("keep") && !options.loop)
    throw std::invalid_argument("option 'keep' needs 'loop'");
}

Options Settle(OptionDraft draft, Scope scope) {
  SettleEvents(draft);
  SettleInterval(draft);
  SettleTraces(draft, scope);
  SettleFiles(draft);
  if (const Options& all = draft.options;
      scope != Scope::kDump && all.window && !all.loop && all.FileFormat() == Format::kTraceEvents)
    throw std::invalid_argument(
        "a timeline cannot hold more than the window; name another file, and dump with 'last'");
  if (!draft.only_threads.empty()) draft.options.only_threads = draft.only_threads;
  if (std::ranges::count(draft.only_threads, "*") > 0) draft.options.only_threads.clear();
  if (draft.options.view.kinds && draft.options.walker == WalkerChoice::kAsgct) {
    throw std::invalid_argument("option 'ann': walker=asgct cannot tell the kinds of frames");
  }
  if (!draft.include.empty()) draft.options.view.include = draft.include;
  if (!draft.exclude.empty()) draft.options.view.exclude = draft.exclude;
  draft.options.unheeded = UnheededOptions(draft, scope);
  std::ranges::move(draft.remarks, std::back_inserter(draft.options.unheeded));
  return std::move(draft.options);
}

}  // namespace

std::optional<Format> FormatByExtension(const std::string& file) {
  // Of two that fit, as `.html` and `.tree.html` do, the later is the longer.
  std::optional<Format> found;
  for (const FormatInfo& info : kFormats) {
    for (const std::string_view extension : info.extensions) {
      if (Lower(file).ends_with(extension)) found = info.format;
    }
  }
  return found;
}

bool SamplingOptions::Has(Event event) const { return std::ranges::count(events, event) > 0; }

bool SamplingOptions::HasKind(EventKind kind) const {
  return std::ranges::any_of(events, [&](Event event) { return InfoOf(event).kind == kind; });
}

bool SamplingOptions::Traces() const {
  return std::ranges::any_of(events, [](Event event) { return InfoOf(event).has_calls; });
}

bool SamplingOptions::HasCounter() const {
  return std::ranges::any_of(events, [](Event event) { return InfoOf(event).is_counter; });
}

int64_t SamplingOptions::IntervalOf(Event event) const {
  if (event == kDefaultEvent) return MeanInterval().count();
  const Event owner = InfoOf(event).origin.value_or(event);
  const auto unusual = unusual_intervals.find(owner);
  return unusual == unusual_intervals.end() ? InfoOf(owner).usual_interval : unusual->second;
}

void SamplingOptions::SetInterval(Event event, int64_t interval) {
  if (event == kDefaultEvent) {
    interval_min = interval_max = std::chrono::nanoseconds(interval);
  } else if (interval == InfoOf(event).usual_interval) {
    unusual_intervals.erase(event);
  } else {
    unusual_intervals[event] = interval;
  }
}

Format OutputOptions::FileFormat() const {
  if (format == Format::kTree && FormatByExtension(file) == Format::kHtml) return Format::kTreePage;
  return format ? *format : FormatByExtension(file).value_or(Format::kCollapsed);
}

bool OutputOptions::WritesInPieces() const {
  return loop || streams || (FileFormat() == Format::kJfr && file != kDiscard);
}

Options ParseOptions(std::string_view text, Scope scope, Options base) {
  OptionDraft draft{std::move(base)};
  for (const std::string& option : InOwnWords(text, scope, draft.remarks)) {
    const auto [name, value] = Cut(option, "=");
    Apply(name, value, scope, draft);
  }
  return Settle(std::move(draft), scope);
}

Options SetOption(std::string_view name, std::string_view value, Scope scope, Options base) {
  OptionDraft draft{std::move(base)};
  Apply(name, value, scope, draft);
  return Settle(std::move(draft), scope);
}

std::string OptionsHelp() {
  constexpr size_t kMeaningColumn = 28;
  std::string help = "Usage: java -agentpath:/path/to/libcandor.so=OPTION,OPTION,... ...\n\n";
  for (const OptionSpec& spec : OptionTable()) {
    std::string line = std::string("  ").append(spec.name).append(spec.value).append(" ");
    line.resize(std::max(line.size(), kMeaningColumn), ' ');
    help.append(line).append(spec.meaning);
    if (!spec.aliases.empty()) help.append("; also: ").append(spec.aliases);
    help += '\n';
  }
  return help;
}

}  // namespace candor
