#include "src/options/unheeded.h"

#include <algorithm>
#include <array>

#include "src/options/text.h"

namespace candor {
namespace {

struct Need {
  std::string_view names;  // of options, separated by spaces
  bool (*is_met)(const OptionDraft& draft);
  std::string_view otherwise;
};

// What a later `start` can still give an effect.
constexpr std::array kNeedsOfRecording = std::to_array<Need>({
    {"interval intervalMin intervalMax", [](const OptionDraft& d) { return d.is_interval_used; },
     "is for the 'cpu' event; the others have alloc=SIZE, wall=TIME and lock=TIME"},
    {"native",
     [](const OptionDraft& d) { return d.options.Has(Event::kCpu) || d.options.HasCounter(); },
     "is for the 'cpu' event"},
    {"engine kernel", [](const OptionDraft& d) { return d.options.Has(Event::kCpu); },
     "is for the 'cpu' event"},
    {"kernel", [](const OptionDraft& d) { return d.options.engine != Engine::kTimer; },
     "needs perf events, and timers were asked for"},
    {"walker", [](const OptionDraft& d) { return d.options.HasKind(EventKind::kPeriodic); },
     "is for the 'cpu' and 'wall' events"},
    {"idle", [](const OptionDraft& d) { return d.options.Has(Event::kWall); },
     "is for the 'wall' event"},
});

constexpr std::array kNeedsOfLaunch = std::to_array<Need>({
    {"host tokenfile", [](const OptionDraft& d) { return d.options.port || d.options.http_port; },
     "needs 'port' or 'http'"},
});

// The command picks its formats later, so these hold only once a file or a format is named.
bool HasFormatAmong(const OptionDraft& draft, std::initializer_list<Format> formats) {
  const bool is_named = draft.options.format || draft.given.contains("file");
  return !is_named || std::ranges::count(formats, draft.options.FileFormat()) > 0;
}

constexpr std::array kNeedsOfOutput = std::to_array<Need>({
    {"cutoff", [](const OptionDraft& d) { return HasFormatAmong(d, {Format::kText}); },
     "is for text reports"},
});

}  // namespace

std::vector<Warning> UnheededOptions(const OptionDraft& draft, Scope scope) {
  std::vector<Warning> warnings;
  const auto check = [&](std::span<const Need> needs) {
    for (const Need& need : needs) {
      for (const std::string_view name : Split(need.names, " ")) {
        if (draft.given.contains(name) && !need.is_met(draft)) {
          warnings.emplace_back(
              "unheeded_option",
              "option " + Quoted(name) + " has no effect, as it " + std::string(need.otherwise),
              name);
        }
      }
    }
  };
  check(kNeedsOfLaunch);
  if (!draft.options.start && scope == Scope::kLaunch) return warnings;
  check(kNeedsOfRecording);
  check(kNeedsOfOutput);
  for (const EventInfo& info : kEvents) {
    const bool takes_interval = info.event != kDefaultEvent && !info.IsGauge();
    if (scope == Scope::kDump && takes_interval && draft.HasValueFor(info.name)) {
      warnings.emplace_back("unheeded_option",
                            "the value of " + Quoted(info.name) +
                                " has no effect, as the samples have been taken already",
                            info.name);
    }
  }
  return warnings;
}

}  // namespace candor
