#include "src/cli/agent_options.h"

#include <algorithm>
#include <stdexcept>

#include "src/options/option_table.h"
#include "src/options/text.h"
#include "src/output/output.h"

namespace candor {
namespace {

template <typename Predicate>
std::string Join(const Arguments& arguments, Predicate is_wanted) {
  std::string text;
  for (const auto& [name, value] : arguments.agent_options) {
    if (!is_wanted(name)) continue;
    std::string joined = value;
    if (name == "event") std::ranges::replace(joined, ',', '+');
    text += OptionText(name, joined);
  }
  return text;
}

bool IsAmong(std::string_view name, std::string_view names) {
  return std::ranges::count(Split(names, " "), name) > 0;
}

bool BearsOnRecording(std::string_view name) {
  return std::ranges::find(OptionTable(), name, &OptionSpec::name)->last_scope == Scope::kStart ||
         FindEvent(name) != nullptr || IsAmong(name, "event all monitor ann");
}

void AddAgentFlag(const Flags& flags, Purpose purpose, const OptionSpec& spec) {
  const std::string name(spec.name);
  // `--include` itself matches any part of a name.
  std::string names = "--" + name + (IsAmong(name, "include exclude") ? "-name" : "");
  if (IsAmong(name, "event interval duration")) names.insert(0, {'-', name[0], ','});
  for (const std::string_view alias : Split(spec.aliases, " ")) names.append(",--").append(alias);
  std::string meaning(spec.meaning);
  if (spec.value.starts_with('[')) meaning.append("; --").append(name).append(spec.value);
  if (purpose == Purpose::kShow) {
    if (name == "event") meaning = "which events to show, or which one collapsed stacks are of";
    if (FindEvent(name) != nullptr) meaning = "the same as -e " + name;
  }
  const bool takes_value =
      spec.value.starts_with('=') && (purpose != Purpose::kShow || FindEvent(name) == nullptr);
  flags.Grouped("Agent options", names, takes_value ? spec.value.substr(1) : "", meaning,
                [&given = flags.Shared().agent_options, name](const std::string& value) {
                  given.emplace_back(name, value);
                });
}

}  // namespace

void AddAgentFlags(const Flags& flags, Purpose purpose, std::string_view names) {
  for (const OptionSpec& spec : OptionTable()) {
    if (IsAmong(spec.name, names) || (FindEvent(spec.name) != nullptr && IsAmong("event", names)))
      AddAgentFlag(flags, purpose, spec);
  }
}

void AddAllAgentFlags(const Flags& flags, Purpose purpose, bool jvm_writes) {
  const Scope scope = purpose == Purpose::kRecord ? Scope::kStart : Scope::kDump;
  for (const OptionSpec& spec : OptionTable()) {
    if (spec.last_scope >= scope && !IsAmong(spec.name, "file oneoff last") &&
        (jvm_writes || !IsAmong(spec.name, "loop keep doe force"))) {
      AddAgentFlag(flags, purpose, spec);
    }
  }
}

Options OptionsOf(const Arguments& arguments, Options base) {
  for (const auto& [name, value] : arguments.agent_options) {
    if (name == "ledger") base = SetOption(name, value, Scope::kStart, base);
  }
  return ParseOptions(Join(arguments, [](std::string_view name) { return name != "ledger"; }),
                      Scope::kStart, base);
}

std::string RecordingOptions(const Arguments& arguments) {
  if (OptionsOf(arguments).dumps_heap)
    throw std::invalid_argument("for a heap dump, use 'candor heapdump'");
  return Join(arguments, BearsOnRecording);
}

std::string AllOptions(const Arguments& arguments) {
  return Join(arguments, [](std::string_view) { return true; });
}

std::string OptionText(const std::string& name, const std::string& value) {
  if (value.find_first_of(",\r\n") != std::string::npos) {
    throw std::invalid_argument("the agent cannot take " + Quoted(value) +
                                ", with its comma or line break" +
                                (name == "trace" ? "; give --trace for each pattern" : ""));
  }
  return name + (value.empty() ? "" : "=") + value + ",";
}

std::string WithoutFields(const std::string& path) {
  std::string escaped;
  for (const char letter : path) escaped.append(letter == '%' ? 2 : 1, letter);
  return escaped;
}

std::vector<Event> NamedEvents(const Arguments& arguments) {
  Options none;
  none.events.clear();
  const Options options = OptionsOf(arguments, none);
  return options.optional_events.any() ? none.events : options.events;
}

std::vector<Event> ChosenEvents(const Arguments& arguments, const Profile& profile) {
  std::vector<Event> events = NamedEvents(arguments);
  for (const Event event : events) {
    if (profile.ledger.Find(event) == nullptr) {
      throw std::runtime_error("the profile holds no " + Quoted(InfoOf(event).name) + " event");
    }
  }
  return events.empty() ? EventsOf(profile.ledger) : events;
}

}  // namespace candor
