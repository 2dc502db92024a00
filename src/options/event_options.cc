#include "src/options/event_options.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "src/formats/safe_text.h"
#include "src/options/quantities.h"
#include "src/options/text.h"

namespace candor {
namespace {

constexpr int kLongestAmount = 1 << 30;

std::string EventNames(std::string_view after_default, std::string_view before_last) {
  std::string names;
  for (const EventInfo& info : kEvents) {
    if (!names.empty()) names += &info == &kEvents.back() ? before_last : ", ";
    names.append(info.name).append(info.event == kDefaultEvent ? after_default : "");
  }
  return names;
}

void ChooseEvents(OptionDraft& draft, std::string_view value) {
  const std::string wanted = "give " + EventNames("", " or ") + ", or several joined by +, or all";
  const std::vector<std::string_view> names = Split(value, "+");
  if (names.empty()) throw std::invalid_argument(wanted);
  for (const std::string_view name : names) {
    if (Lower(name) == "all") {
      draft.wants_all_events = true;
      continue;
    }
    if (name.find('.') != std::string_view::npos)
      throw std::invalid_argument("to count and time a method, give trace=" + SafeText(name));
    const bool is_timer = Lower(name) == "itimer" || Lower(name) == "ctimer";
    if (is_timer) draft.options.engine = Engine::kTimer;
    const EventInfo* const info = is_timer ? &InfoOf(kDefaultEvent) : FindEvent(Lower(name));
    if (info == nullptr) throw std::invalid_argument(wanted);
    draft.chosen_events.push_back(info->event);
  }
}

// The default event's interval has options of its own, and a gauge has its origin's.
std::string_view ValueOf(const EventInfo& info) {
  if (info.event == kDefaultEvent) return "[=samples|times]";
  if (info.has_calls) return "=METHODS[:TIME]";
  if (info.kind == EventKind::kGauge) return "[=force]";
  return info.unit == Unit::kTime ? "[=TIME]" : info.unit == Unit::kBytes ? "[=SIZE]" : "[=N]";
}

void AddEvent(const EventInfo& info, OptionDraft& draft, std::string_view value) {
  constexpr size_t kMostPatterns = 100;
  if (draft.traces.size() >= kMostPatterns)
    throw std::invalid_argument("give at most 100 patterns");
  if (info.event == kDefaultEvent && Lower(value) == "times") {
    std::erase(draft.options.events, kDefaultEvent);
    draft.traces.push_back(TracePattern::Times(TracingEvent().usual_interval));
    return draft.added_events.push_back(TracingEvent().event);
  }
  if (info.has_calls) {
    if (!value.empty()) draft.traces.push_back(TracePattern::Parse(value, info.usual_interval));
  } else if (info.event == kDefaultEvent) {
    if (!value.empty() && Lower(value) != "samples")
      throw std::invalid_argument(
          std::string("give ").append(info.name).append("=samples, or times"));
  } else if (info.kind == EventKind::kGauge) {
    const bool is_forced = Lower(value) == "force";
    draft.options.forced.set(static_cast<size_t>(info.event), is_forced);
    if (!is_forced && !ParseSwitch(value)) return;
  } else if (info.is_of_new_object && Lower(value) == "force") {
    draft.options.forced.set(static_cast<size_t>(info.event));
  } else if (!value.empty()) {
    draft.options.SetInterval(info.event, ParseIntervalOf(info, value));
  }
  draft.added_events.push_back(info.event);
}

}  // namespace

std::vector<OptionSpec> EventOptions() {
  static const auto* const kMeaning =
      new std::string("what to record: " + EventNames(" (the default)", ", ") + "; or all");
  std::vector<OptionSpec> specs = {{"event", "", "=E[+E]", *kMeaning, Scope::kDump, ChooseEvents}};
  for (const EventInfo& info : kEvents) {
    specs.push_back(
        {info.name, "", ValueOf(info), info.help, Scope::kDump,
         [&info](OptionDraft& draft, std::string_view value) { AddEvent(info, draft, value); }});
  }
  specs.push_back({"all", "", "", "every event that the JVM can give, but trace and the counters",
                   Scope::kDump, [](OptionDraft& draft, std::string_view value) {
                     draft.wants_all_events = ParseSwitch(value);
                   }});
  return specs;
}

int64_t ParseIntervalOf(const EventInfo& info, std::string_view text) {
  if (info.unit == Unit::kBytes) return ParseSize(text, kLongestAmount);
  // Taking a sample can itself fault or switch, so that a thread would never get any further.
  constexpr int kShortestCount = 10;
  if (info.is_counter) return ParseInteger(text, kShortestCount, kLongestAmount);
  if (info.unit == Unit::kCount) return ParseInteger(text, 1, kLongestAmount);
  return (info.kind == EventKind::kPeriodic ? ParseInterval(text) : ParseThreshold(text)).count();
}

const EventInfo& TracingEvent() { return *std::ranges::find(kEvents, true, &EventInfo::has_calls); }

}  // namespace candor
