// report and convert.

#include <algorithm>
#include <map>

#include "src/analysis/edit/edit.h"
#include "src/cli/agent_options.h"
#include "src/cli/commands.h"
#include "src/cli/destinations.h"
#include "src/cli/inputs.h"
#include "src/cli/selection.h"
#include "src/cli/terminal.h"
#include "src/options/text.h"
#include "src/output/output.h"

namespace candor {
namespace {

// Shows again what the reader took out of the frames' text.
View ViewOfCollapsed(const Profile& profile) {
  const auto had_suffix = [](const Frame& frame) {
    return frame.kind >= FrameKind::kInterpreted && frame.kind <= FrameKind::kStub;
  };
  return {.threads = true, .lines = true, .kinds = std::ranges::any_of(profile.frames, had_suffix)};
}

ReportOptions::By RowKind(std::string_view name) {
  using By = ReportOptions::By;
  const std::map<std::string, By> kinds = {{"method", By::kMethod}, {"line", By::kLine},
                                           {"thread", By::kThread}, {"site", By::kSite},
                                           {"class", By::kClass},   {"label", By::kLabel}};
  const auto found = kinds.find(Lower(name));
  if (found != kinds.end()) return found->second;
  throw std::invalid_argument("--by " + Quoted(name) +
                              ": give method, line, thread, site, class or label[:KEY]");
}

}  // namespace

int Report(const Arguments& arguments) {
  using By = ReportOptions::By;
  const View view = OptionsOf(arguments).view;
  ReportOptions report = ReportFor(stdout);
  const auto [by, key] = Cut(arguments.by, ":=");
  report.by = RowKind(by);
  report.label_key = key;
  if (report.by == By::kMethod && view.threads) report.by = By::kThread;
  if (report.by == By::kMethod && view.lines) report.by = By::kLine;
  report.sites_by_thread = view.threads;
  report.cutoff = view.cutoff;
  report.sort_by_total = arguments.sort == "total";
  report.rows = arguments.rows;
  report.callers_of = arguments.callers_of;
  report.app_prefixes = arguments.app_prefixes;
  report.signatures = view.signatures;
  Inputs inputs(arguments);
  Profile profile = inputs.ReadAndMerge();
  const std::vector<Event> events = ChosenEvents(arguments, profile);
  // The report is to say nothing of the others, but a site's row has both events of the heap.
  if (report.by != By::kSite) KeepOnly(profile, events);
  profile = Select(std::move(profile), arguments);
  inputs.RefuseToOverwrite(Destinations::kStandardOutput);
  std::string_view gap;
  for (const Event event : events) {
    report.is_last = event == events.back();
    Print(std::exchange(gap, "\n"));
    WriteReport(profile, event, report, Print);
  }
  return 0;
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
  if (arguments.reverse) profile = Reverse(profile);
  destinations.Write(profile, events, TitleOf(arguments.inputs.front()));
  return 0;
}

}  // namespace candor
