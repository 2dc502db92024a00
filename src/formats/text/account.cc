#include "src/formats/text/account.h"

#include "src/formats/ledger_text.h"
#include "src/formats/safe_text.h"
#include "src/formats/text/figures.h"

namespace candor {

void WriteAccount(const EventLedger& entry, const Page& page) {
  if (entry.is_bare && entry.event == Event::kLock) {
    page.Paragraph("Collapsed stacks have no ledger. Margins assume nanoseconds, and 1 ms a wait.");
    return;
  }
  if (entry.is_bare) {
    page.Paragraph(InfoOf(entry.event).CountsBytes()
                       ? "Collapsed stacks have no ledger. Margins assume that the numbers are "
                         "bytes, and 512 KiB a sample."
                       : "Collapsed stacks have no ledger. Margins assume that the numbers count "
                         "samples.");
    return;
  }
  if (entry.Taken() == 0) return;
  std::string text = "Of " + Counted(entry.Taken(), "sample") + ", " +
                     Percent(static_cast<double>(entry.whole) / entry.Taken()) + " are whole";
  const char* separator = "; incomplete: ";
  for (const auto& [reason, samples] : entry.incomplete) {
    text += separator + Count(samples) + " " + SafeText(reason);
    separator = ", ";
  }
  text += entry.dropped == 0 ? "; none was dropped." : "; " + Count(entry.dropped) + " dropped.";
  if (const double metered = entry.metered_total.value_or(0); metered > 0) {
    text += " They stand for " + Percent(entry.sampled_total / metered) + " of ";
    text.append(InfoOf(entry.event).meter).append(".");
  }
  page.Paragraph(text);
}

void WriteCostAndWarnings(const Ledger& ledger, const Page& page) {
  if (ledger.own_cpu_ns > 0) page.Paragraph(CostSummary(ledger) + ".");
  for (const std::string& warning : ledger.warnings) {
    page.Paragraph("Warning: " + SafeText(warning), Ink::kRed);
  }
}

}  // namespace candor
