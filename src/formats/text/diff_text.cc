#include "src/formats/text/diff_text.h"

#include <cmath>

#include "src/formats/safe_text.h"
#include "src/formats/text/figures.h"
#include "src/formats/text/table.h"

namespace candor {
namespace {

// A weight of one side, for each operation if those are known.
std::string Cost(const Diff& diff, double weight, bool is_before) {
  double amount = weight / (is_before ? diff.before : diff.after).unit;
  if (diff.operations) amount /= is_before ? diff.operations->first : diff.operations->second;
  const Unit unit = InfoOf(diff.event).unit;
  const bool has_unit = !diff.in_samples && !diff.is_event_unknown;
  // One operation can cost a fraction of a count.
  if (has_unit && (unit != Unit::kCount || !diff.operations)) return Amount(unit, amount);
  if (amount >= 100 || amount <= 0) return Count(amount);
  return Fixed(amount, std::min(2 - static_cast<int>(std::floor(std::log10(amount))), 20));
}

void WriteTotals(const Diff& diff, const Page& page) {
  std::string text(diff.is_event_unknown ? "Total" : InfoOf(diff.event).title);
  const bool says_samples = diff.in_samples && !diff.is_event_unknown;
  if (says_samples) text += ", in samples";
  if (diff.operations) text += says_samples ? " per operation" : ", per operation";
  text += ": " + Cost(diff, diff.before.weight, true) + " before, " +
          Cost(diff, diff.after.weight, false) + " after";
  if (diff.operations && diff.before.weight > 0) {
    const double before = diff.before.weight / diff.before.unit / diff.operations->first;
    const double after = diff.after.weight / diff.after.unit / diff.operations->second;
    text += " (" + SignedPercent(after / before - 1) + ")";
  }
  page.Paragraph(text, Ink::kBold);
}

TableRow RowOf(const Diff& diff, const Change& change) {
  const double before = change.before / diff.scale;
  const auto share = [](double part, const Diff::Side& side) {
    return Percent(part > 0 ? part / side.weight : 0);
  };
  TableRow row{{SignedPercent(change.relative),
                SignedPercent(change.least) + " to " + SignedPercent(change.most),
                share(before, diff.before), share(change.after, diff.after)},
               change.method + (change.includes_callees ? " and what it calls" : ""),
               change.relative > 0 ? Ink::kRed : Ink::kGreen};
  if (change.before == 0 || change.after == 0) {
    row.figures[0] = change.before == 0 ? "new" : "gone";
    row.figures[1] = "";
  }
  if (diff.operations) {
    row.figures[2] = Cost(diff, before, true);
    row.figures[3] = Cost(diff, change.after, false);
  }
  return row;
}

void WriteShift(const Diff& diff, const Page& page) {
  if (!diff.operations) {
    page.Paragraph("Methods are measured against each other; a change that all share needs --per.",
                   Ink::kFaint);
    return;
  }
  if (!diff.has_unlisted) return;
  const std::string shift = SignedPercent(diff.general_shift);
  const std::string text = std::string(diff.changes.empty() ? "All" : "The other") +
                           " methods together moved by " + shift + " per operation, ";
  if (diff.shift_is_beyond_drift) {
    page.Paragraph(text + "more than runs of one program differ by.");
  } else {
    page.Paragraph(text + "as they can between runs of one program.", Ink::kFaint);
  }
}

void WriteSensitivity(const Diff& diff, const Page& page) {
  std::string text;
  for (const auto& [share, relative] : diff.sensitivity) {
    text += text.empty() ? "These recordings would show a change of " : ", or ";
    text += Count(std::ceil(100 * relative)) + "% in a method with " + Count(100 * share) +
            "% of the profile";
  }
  page.Paragraph(text.empty()
                     ? "These recordings are too short or too noisy to show any but gross changes."
                     : text + ".",
                 text.empty() ? Ink::kPlain : Ink::kFaint);
  if (diff.compiler_share >= 0.1) {
    page.Paragraph("The JIT compiler took " + Percent(diff.compiler_share) +
                   " of a recording, so the program was not steady. Warm it up for longer.");
  } else if (diff.noise >= 1.5) {
    page.Paragraph("The runs differ throughout by " + Fixed(diff.noise, 1) +
                       " times the sampling error, which is allowed for.",
                   Ink::kFaint);
  }
}

void WriteAssumptions(const Diff& diff, const Page& page) {
  if (diff.is_event_unknown) {
    page.Paragraph(
        std::string("The files do not say what they measure; -e does. The test takes "
                    "their numbers for ") +
            (diff.in_samples ? "counts of samples" : std::string(NameOf(InfoOf(diff.event).unit))) +
            ".",
        Ink::kFaint);
  } else if (diff.assumes_samples) {
    page.Paragraph(
        "A file does not count its samples; the test assumes its period, or else Candor's default.",
        Ink::kFaint);
  } else if (diff.in_samples && diff.operations) {
    page.Paragraph("A file gives no interval; the same is assumed for both.", Ink::kFaint);
  }
}

}  // namespace

void WriteDiff(const Diff& diff, bool colour, const Sink& out) {
  const Page page{out, colour};
  WriteTotals(diff, page);
  page.Line("");
  const std::string compared = Counted(diff.methods_compared, "method");
  if (diff.changes.empty()) {
    page.Line((diff.shift_is_beyond_drift ? "No single method" : "Nothing") +
              (" changed beyond noise (" + compared + " compared)."));
  } else {
    page.Line(Count(diff.changes.size()) + " of " + compared + " changed beyond noise:");
    page.Line("");
    std::vector<TableRow> rows = {
        {{"change", "95% range", "before", "after"}, "method", Ink::kBold}};
    for (const Change& change : diff.changes) rows.push_back(RowOf(diff, change));
    WriteTable(rows, {out, colour});
  }
  page.Line("");
  for (const auto& [grew, shrank] : diff.trades) {
    page.Paragraph("Not counted: " + SafeText(grew) + " grew by what " + SafeText(shrank) +
                   " lost, under one caller. The JIT can do that by inlining both.");
  }
  if (!diff.is_absolute) {
    WriteShift(diff, page);
    WriteSensitivity(diff, page);
  }
  WriteAssumptions(diff, page);
}

}  // namespace candor
