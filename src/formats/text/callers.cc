#include "src/formats/text/callers.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "src/analysis/methods/names.h"
#include "src/formats/safe_text.h"
#include "src/formats/text/figures.h"
#include "src/formats/text/find_method.h"

namespace candor {
namespace {

// The part of a sample's stack that is still to be shown.
struct Trail {
  StackId stack;
  Tally tally;
};

struct Callers {
  const std::string& NameAt(StackId stack) const {
    return profile.functions[profile.frames[profile.stacks.Leaf(stack)].function].name;
  }

  StackId SkipLibraries(StackId stack) const {
    while (stack != StackTree::kEmpty && !options.app_prefixes.empty() &&
           !HasAnyPrefix(NameAt(stack), options.app_prefixes)) {
      stack = profile.stacks.Caller(stack);
    }
    return stack;
  }

  struct Group {
    std::string name;
    Tally tally;
    std::vector<Trail> trails;
  };

  // By the frame that each trail ends in, the heaviest first.
  std::vector<Group> Grouped(const std::vector<Trail>& trails) const {
    const View view{.lines = options.by == ReportOptions::By::kLine,
                    .signatures = options.signatures};
    const char* const none = options.app_prefixes.empty() ? "[no caller]" : "[outside the app]";
    std::map<std::string, Group> by_name;
    for (const Trail& trail : trails) {
      const StackId stack = SkipLibraries(trail.stack);
      const bool ended = stack == StackTree::kEmpty;
      Group& group =
          by_name[ended ? none
                        : FrameText(profile, profile.frames[profile.stacks.Leaf(stack)], view)];
      group.tally += trail.tally;
      if (!ended && profile.stacks.Caller(stack) != StackTree::kEmpty) {
        group.trails.push_back({profile.stacks.Caller(stack), trail.tally});
      }
    }
    std::vector<Group> groups;
    groups.reserve(by_name.size());
    for (auto& [name, group] : by_name)
      groups.push_back({name, group.tally, std::move(group.trails)});
    std::ranges::stable_sort(groups, std::greater{}, [](const Group& g) { return g.tally.weight; });
    return groups;
  }

  void AddRow(const std::string& name, const Tally& tally, size_t depth) {
    AddRow({{Percent(tally.weight / total.weight), MarginText(tally, total),
             WeightText(entry, tally.weight)},
            name,
            depth == 0 ? Ink::kPlain : Ink::kFaint,
            2 * depth});
  }

  // The second figure is the margin.
  void AddRow(TableRow row) {
    if (total.sampling_variance <= 0) row.figures.erase(row.figures.begin() + 1);
    rows.push_back(std::move(row));
  }

  // All direct callers, and above them only the main paths.
  void AddRows(const std::vector<Trail>& trails, size_t depth) {
    constexpr size_t kDeepest = 3;
    constexpr double kMainPath = 0.05;
    const std::vector<Group> groups = Grouped(trails);
    size_t shown = 0;
    while (shown < groups.size() &&
           options.Shows(shown, groups[shown].tally.weight / total.weight)) {
      ++shown;
    }
    Tally rest;
    for (size_t i = 0; i < groups.size(); ++i) {
      const Group& group = groups[i];
      const bool is_minor = group.tally.weight < kMainPath * total.weight;
      if (i >= shown || (depth > 0 && (is_minor || group.name == "[outside the app]"))) {
        rest += group.tally;
        continue;
      }
      AddRow(group.name, group.tally, depth);
      if (depth < kDeepest) AddRows(group.trails, depth + 1);
    }
    if (depth == 0 && shown < groups.size()) {
      AddRow("(" + Counted(groups.size() - shown, "more caller") + ")", rest, depth);
    }
  }

  const Profile& profile;
  const EventLedger& entry;
  const ReportOptions& options;
  Tally total{};
  std::vector<TableRow> rows{};
};

}  // namespace

void WriteCallers(const Profile& profile, const EventLedger& entry, const ReportOptions& options,
                  const Page& page) {
  const std::string method = FindMethod(profile, entry.event, options.callers_of);
  Callers callers{profile, entry, options};

  // The outermost call, so that a recursive method is not its own caller.
  std::vector<StackId> outermost(profile.stacks.Size());
  for (StackId stack = 1; stack < outermost.size(); ++stack) {
    outermost[stack] = outermost[profile.stacks.Caller(stack)];
    if (outermost[stack] == 0 && callers.NameAt(stack) == method) outermost[stack] = stack;
  }
  Tally whole;
  std::vector<Trail> trails;
  for (const Sample& sample : profile.samples) {
    if (sample.event != entry.event) continue;
    const Tally tally = TallyOf(sample, entry);
    whole += tally;
    if (outermost[sample.stack] == StackTree::kEmpty || tally.weight <= 0) continue;
    callers.total += tally;
    trails.push_back({profile.stacks.Caller(outermost[sample.stack]), tally});
  }
  const std::string margin = MarginText(callers.total, whole);
  page.Paragraph("Callers of " + SafeText(method) + ", whose total is " +
                     Percent(callers.total.weight / whole.weight) + (margin.empty() ? "" : " ") +
                     margin + " (" + WeightText(entry, callers.total.weight) + ")",
                 Ink::kBold);
  page.Line("");
  callers.AddRow({{"share", "±", "amount"}, "caller", Ink::kBold});
  callers.AddRows(trails, 0);
  WriteTable(callers.rows, page);
}

}  // namespace candor
