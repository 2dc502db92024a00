#include "src/formats/text/holdup_table.h"

#include <algorithm>

#include "src/analysis/methods/holdups.h"
#include "src/formats/numbers.h"
#include "src/formats/safe_text.h"
#include "src/formats/text/event_sums.h"
#include "src/formats/text/figures.h"
#include "src/formats/view.h"
#include "src/profile/markers.h"

namespace candor {
namespace {

void WriteDeadlocked(const Profile& profile, const Holdup& link, const Page& page) {
  const Sample& sample = profile.samples[link.sample];
  page.Paragraph(
      SafeText("Deadlock: '" + profile.threads[sample.thread].name + "' holds a " +
               link.lock_class + " that '" + link.deadlocked + "' waits for, and itself waits in"),
      Ink::kRed);
  for (StackId at = sample.stack; at != StackTree::kEmpty; at = profile.stacks.Caller(at)) {
    const Frame& frame = profile.frames[profile.stacks.Leaf(at)];
    if (frame.kind != FrameKind::kClass && frame.kind != FrameKind::kMarker)
      page.Line("    " + SafeText(FrameText(profile, frame, {.lines = true})));
  }
}

std::string WhoHeldIt(const UserSite& holder) {
  if (holder.method == kChangingHands) return "while it was changing hands";
  if (holder.method == kNoSingleHolder) return "while it had no single holder";
  if (holder.method.starts_with('[')) return "while a thread that was not seen held it";
  return "while " + holder.Place() + " held it" +
         (holder.called.empty() ? "" : ", in " + holder.called);
}

}  // namespace

void WriteHoldups(const Profile& profile, const EventLedger& holders, const ReportOptions& options,
                  const Page& page) {
  constexpr size_t kMostPairs = 8;
  const std::vector<Holdup> holdups =
      HoldupsOf(profile, holders, OwnCode(profile, options.app_prefixes));
  if (holdups.empty()) return;
  const EventSums sums(profile, holders);
  std::vector<TableRow> rows = {{{"share", "±", "time"}, "who waited for whom", Ink::kBold}};
  for (size_t i = 0; i < std::min(holdups.size(), kMostPairs); ++i) {
    const Holdup& holdup = holdups[i];
    if (!options.Shows(i, sums.ShareOf(holdup.tally))) break;
    rows.push_back({{Percent(sums.ShareOf(holdup.tally)),
                     MarginText(holdup.tally, sums.whole.tally), sums.WeightFigure(holdup.tally)},
                    "waited" + (holdup.waiter.empty() ? "" : " in " + holdup.waiter) + " for a " +
                        holdup.lock_class.substr(holdup.lock_class.rfind('.') + 1)});
    rows.push_back({{}, WhoHeldIt(holdup.holder), Ink::kPlain, 2});
  }
  page.Line("");
  WriteTable(rows, page);
  std::set<std::string> told;
  for (const Holdup& holdup : holdups) {
    if (holdup.deadlocked.empty() || !told.insert(holdup.deadlocked + holdup.holder.Place()).second)
      continue;
    page.Line("");
    WriteDeadlocked(profile, holdup, page);
  }
}

}  // namespace candor
