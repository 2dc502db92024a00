#include "src/cli/inputs.h"

#include <algorithm>
#include <filesystem>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/period_merger.h"
#include "src/cli/agent_options.h"
#include "src/cli/terminal.h"
#include "src/formats/read/bare_event.h"
#include "src/formats/read/read_profile.h"
#include "src/options/text.h"

namespace candor {
namespace {

bool LeavesEventOpen(const Profile& profile) {
  const EventLedger& entry = profile.ledger.events.front();
  return entry.is_bare && entry.is_event_unknown && entry.own_type.empty();
}

[[noreturn]] void RefuseLeftover(const EventFiles& files, Event event) {
  throw std::runtime_error(files.Path() + " does not say that it holds " +
                           Quoted(InfoOf(event).name) + ", and " + files.Beside(event) +
                           " was not written with it; name that file if you want it, or remove it");
}

}  // namespace

void AddInputWords(const Flags& flags, const char* name) {
  flags.Words(name, flags.Shared().inputs,
              "pprof, JFR, OTLP, collapsed stacks or honest-profiler's log; - is standard input");
}

bool Inputs::IsNamed(const std::string& path) const {
  return std::ranges::any_of(arguments_.inputs,
                             [&](const std::string& input) { return IsSameFile(input, path); });
}

// For a file that does not say what it measures. `missing` are named, and in no file beside it.
void Inputs::SettleEvent(Profile& profile, const EventFiles& files,
                         const std::vector<Event>& missing) const {
  if (missing.size() > 1) {
    throw std::runtime_error(files.Path() +
                             " is of one event and does not say which; give that "
                             "one with -e");
  }
  if (missing.size() == 1) {
    const Event event = missing.front();
    if (!files.Beside(event).empty()) RefuseLeftover(files, event);
    return FileUnder(profile, event, true);
  }
  // Filed under the event of a file beside it, its numbers would be added to that one's.
  const auto is_taken = [&](Event event) {
    return !files.Beside(event).empty() &&
           (IsNamed(files.Beside(event)) || std::ranges::count(NamedEvents(arguments_), event) > 0);
  };
  if (!is_taken(profile.ledger.events.front().event)) return;
  const bool has_classes = EndsInClasses(profile);
  for (const EventInfo& info : kEvents) {
    if ((has_classes ? info.leaf == Leaf::kClass : info.IsPeriodic()) && !is_taken(info.event))
      return FileUnder(profile, info.event, false);
  }
}

Profile Inputs::Read(const std::string& path) {
  Profile profile = ReadProfile(path);
  const EventFiles& files = read_.emplace_back(path, profile);
  const bool is_open = LeavesEventOpen(profile);
  const std::vector<Event> named = NamedEvents(arguments_);
  std::vector<Profile> others;
  std::vector<Event> missing;
  for (const EventInfo& info : kEvents) {
    const bool is_named = std::ranges::count(named, info.event) > 0;
    // A site's row has both a gauge and its origin.
    const bool is_partner = beside_ == Beside::kNamedAndPartners &&
                            std::ranges::count(named, info.event, PartnerOf) > 0;
    if (!is_named && !is_partner && beside_ != Beside::kAll) continue;
    if (!is_open && profile.ledger.Find(info.event) != nullptr) continue;
    if (IsNamed(files.Beside(info.event))) continue;
    if (std::optional<Profile> other = files.Read(info.event)) {
      others.push_back(std::move(*other));
    } else if (is_named) {
      missing.push_back(info.event);
    }
  }
  if (is_open) SettleEvent(profile, files, missing);
  for (const Event event : missing) {
    if (!is_open && !files.Beside(event).empty()) RefuseLeftover(files, event);
  }
  for (const Profile& other : others) Merge(profile, other);
  return profile;
}

Profile Inputs::ReadAndMerge() {
  if (arguments_.inputs.size() == 1) return Read(arguments_.inputs.front());
  PeriodMerger merger;
  for (const std::string& input : arguments_.inputs) merger.Add(Read(input));
  const std::vector<Warning> warnings = merger.Warnings();
  Profile profile = std::move(merger).Finish();
  for (const Warning& warning : warnings) {
    AddOnce(profile.ledger.warnings, warning);
    Say(warning.text);
  }
  return profile;
}

void Inputs::MentionEventsLeftOut(const Profile& profile) const {
  if (!NamedEvents(arguments_).empty()) return;
  const EventFiles& files = read_.front();
  for (const EventInfo& info : kEvents) {
    const EventLedger* const entry = profile.ledger.Find(info.event);
    if ((entry == nullptr || entry->is_event_unknown) && files.Has(info.event))
      Say(files.Beside(info.event) + " is left out; name it too if you want it");
  }
}

void Inputs::RefuseToOverwrite(const std::string& output) const {
  const auto refuse = [&](const std::string& input) {
    throw std::runtime_error(
        "writing " + (output == "-" ? "standard output" : Quoted(output)) + " would destroy " +
        (input == "-" ? "what is read from standard input" : "the input " + Quoted(input)) +
        "; choose another name");
  };
  for (const EventFiles& files : read_) {
    if (IsSameFile(files.Path(), output)) refuse(files.Path());
    if (files.IsOfRecording(output)) refuse(output);
  }
}

std::string TitleOf(const std::string& path) { return std::filesystem::path(path).filename(); }

}  // namespace candor
