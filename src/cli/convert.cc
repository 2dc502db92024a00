#include <algorithm>

#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/inputs.h"
#include "src/cli/selection.h"
#include "src/cli/subcommands.h"
#include "src/cli/terminal.h"

namespace candor {
namespace {

// Shows again what the reader took out of the frames' text.
View ViewOfCollapsed(const Profile& profile) {
  const auto had_suffix = [](const Frame& frame) {
    return frame.kind >= FrameKind::kInterpreted && frame.kind <= FrameKind::kStub;
  };
  return {.threads = true, .lines = true, .kinds = std::ranges::any_of(profile.frames, had_suffix)};
}

int Convert(const Arguments& arguments) {
  Destinations destinations(arguments, Destinations::kStandardOutput, 0);
  Inputs inputs(arguments);
  Profile profile = inputs.ReadAndMerge();
  if (std::ranges::all_of(profile.ledger.events, &EventLedger::is_bare))
    destinations.AlsoShow(ViewOfCollapsed(profile));
  const std::vector<Event> events = ChosenEvents(arguments, profile);
  for (const std::string& file : destinations.Files(events)) inputs.RefuseToOverwrite(file);
  inputs.MentionEventsLeftOut(profile);
  if (profile.samples.empty()) Say("the input holds no samples");
  profile = Select(std::move(profile), arguments);
  destinations.Write(profile, events, TitleOf(arguments.inputs.front()));
  return 0;
}

}  // namespace

void AddConvert(CommandLine& line) {
  const Flags flags =
      line.Add("convert", "Change the format of profiles, merge or filter them", Convert);
  AddInputWords(flags, "IN");
  AddOutputFlag(flags, "standard output");
  AddPatternFlags(flags);
  AddSelectionFlags(flags);
  AddAllAgentFlags(flags, Purpose::kShow);
}

}  // namespace candor
