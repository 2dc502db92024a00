#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/inputs.h"
#include "src/cli/selection.h"
#include "src/cli/subcommands.h"
#include "src/cli/terminal.h"
#include "src/options/text.h"
#include "src/output/output.h"

namespace candor {
namespace {

struct ReportFlags {
  std::string by = "method";
  std::string sort = "self";
  size_t rows = 30;
  std::string callers_of;
  bool keeps_libraries = false;
};

// Each once, with commas between.
std::string Subjects() {
  std::vector<std::string_view> subjects;
  for (const EventInfo& info : kEvents) {
    if (info.HasSubject() && std::ranges::count(subjects, info.subject) == 0)
      subjects.push_back(info.subject);
  }
  return fmt::to_string(fmt::join(subjects, ", "));
}

ReportOptions::By RowKind(std::string_view name) {
  using By = ReportOptions::By;
  const std::map<std::string, By> kinds = {{"method", By::kMethod}, {"line", By::kLine},
                                           {"thread", By::kThread}, {"site", By::kSite},
                                           {"jvm", By::kJvm},       {"label", By::kLabel}};
  const auto found = kinds.find(Lower(name));
  if (found != kinds.end()) return found->second;
  if (!name.empty() && std::ranges::count(kEvents, Lower(name), &EventInfo::subject) > 0)
    return By::kClass;
  throw std::invalid_argument("--by " + Quoted(name) + ": give method, line, thread, site, " +
                              Subjects() + ", jvm or label[:KEY]");
}

int Report(const Arguments& arguments, const ReportFlags& own) {
  using By = ReportOptions::By;
  const View view = OptionsOf(arguments).view;
  ReportOptions report = ReportFor(stdout);
  const auto [by, key] = Cut(own.by, ":=");
  report.by = RowKind(by);
  report.subject = Lower(by);
  report.label_key = key;
  if (report.by == By::kMethod && view.threads) report.by = By::kThread;
  if (report.by == By::kMethod && view.lines) report.by = By::kLine;
  report.sites_by_thread = view.threads;
  report.cutoff = view.cutoff;
  report.sort_by_total = own.sort == "total";
  report.rows = own.rows;
  report.callers_of = own.callers_of;
  report.app_prefixes = arguments.app_prefixes;
  report.keeps_libraries = own.keeps_libraries;
  report.signatures = view.signatures;
  Inputs inputs(arguments, report.by == By::kSite ? Inputs::Beside::kNamedAndPartners
                                                  : Inputs::Beside::kNamed);
  Profile profile = inputs.ReadAndMerge();
  // Only the account of `trace` tells which calls were kept.
  Arguments slow;
  Arguments rest = arguments;
  slow.slower_than = std::exchange(rest.slower_than, "");
  profile = Select(std::move(profile), slow);
  const std::vector<Event> events = ChosenEvents(arguments, profile);
  // The report is to say nothing of the others, but a site's row has both a gauge and its origin.
  std::vector<Event> kept = events;
  for (const EventInfo& info : kEvents) {
    if (events.size() == 1 && info.explains == events.front()) kept.push_back(info.event);
  }
  if (report.by != By::kSite) KeepOnly(profile, kept);
  report.is_alone = events.size() == 1;
  profile = Select(std::move(profile), rest);
  inputs.RefuseToOverwrite(Destinations::kStandardOutput);
  std::string_view gap;
  for (const Event event : events) {
    report.names_jvms = event == events.front();
    report.is_last = event == events.back();
    Print(std::exchange(gap, "\n"));
    WriteReport(profile, event, report, Print);
  }
  return 0;
}

}  // namespace

void AddReport(CommandLine& line) {
  const auto own = std::make_shared<ReportFlags>();
  const Flags flags = line.Add("report", "Print a profile's hottest methods",
                               [own](const Arguments& shared) { return Report(shared, *own); });
  AddInputWords(flags, "FILE");
  flags.Value("--by", own->by, "KIND",
              "What a row is: method (the default), line, thread, site, " + Subjects() +
                  ", jvm, label or label:KEY");
  flags.Choice("--sort", own->sort, {"self", "total"}, "The order of the rows (self)");
  flags.Count("-n,--top", own->rows, "How many rows (30)");
  flags.Value("--callers", own->callers_of, "METHOD", "Show who calls this method");
  AddAppFlag(flags);
  flags.Switch("--libraries", own->keeps_libraries,
               "Give the libraries' methods rows of their own");
  AddSelectionFlags(flags);
  AddAgentFlags(flags, Purpose::kShow, "event threads lines sig cutoff");
}

}  // namespace candor
