#include "src/formats/text/account.h"

#include "src/formats/ledger_text.h"
#include "src/formats/safe_text.h"
#include "src/formats/text/figures.h"

namespace candor {

namespace {

// What a file without a ledger leaves open.
std::string WhatIsAssumed(const EventLedger& entry) {
  if (!entry.is_bare) return "The file does not count its samples, so there are no margins.";
  if (!entry.own_type.empty()) return "These are the file's own numbers, of no event of Candor's.";
  if (entry.is_event_unknown) {
    return "The file does not say what its numbers measure. Say it with -e, as in -e cpu.";
  }
  if (const EventInfo& info = InfoOf(entry.event); !info.IsPeriodic()) {
    return "Collapsed stacks have no ledger. The numbers are taken to be " +
           std::string(info.unit == Unit::kCount ? info.things : NameOf(info.unit)) + ".";
  }
  return entry.has_counts
             ? "Collapsed stacks have no ledger. Margins assume that the numbers count samples."
             : "Collapsed stacks have no ledger. The numbers are too large to be counts of "
               "samples.";
}

}  // namespace

void WriteAccount(const EventLedger& entry, const Page& page) {
  if (entry.is_bare && entry.engine == "honest-profiler") {
    page.Paragraph("honest-profiler's log does not give its interval, so the time is in samples.");
  } else if (entry.is_bare || !entry.has_counts) {
    return page.Paragraph(WhatIsAssumed(entry));
  }
  if (entry.Taken() == 0) return;
  std::string text = "Of " + Counted(entry.Taken(), "sample") + ", " +
                     Percent(static_cast<double>(entry.whole) / entry.Taken()) + " are whole";
  const char* separator = "; incomplete: ";
  for (const auto& [reason, samples] : entry.incomplete) {
    text += separator + Count(samples) + " " + SafeText(reason);
    separator = ", ";
  }
  if (entry.dropped > 0) text += "; " + Count(entry.dropped) + " dropped";
  // Other tools need not say so.
  const bool is_own = entry.engine != "imported" && !entry.is_bare;
  text += entry.dropped == 0 && is_own ? "; none was dropped." : ".";
  if (const double metered = entry.metered_total.value_or(0); metered > 0) {
    text += " They stand for " + Percent(entry.sampled_total / metered) + " of ";
    text.append(InfoOf(entry.event).meter).append(".");
  }
  page.Paragraph(text);
}

void WriteCostAndWarnings(const Ledger& ledger, const Page& page) {
  if (ledger.own_cpu_ns > 0) page.Paragraph(CostSummary(ledger) + ".");
  for (const Warning& warning : ledger.warnings) {
    page.Paragraph("Warning: " + SafeText(warning.text), Ink::kRed);
  }
}

}  // namespace candor
