#include "src/formats/text/memory_tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/methods/user_code.h"
#include "src/formats/numbers.h"
#include "src/formats/text/event_sums.h"
#include "src/profile/markers.h"

namespace candor {
namespace {

std::string Bytes(double bytes) {
  return (bytes < 0 ? "-" : "") + Amount(Unit::kBytes, std::abs(bytes));
}

std::string TrendOf(const Holdings& holdings, const Holdings::Site& site) {
  constexpr int64_t kFewestSamples = 8;
  if (site.samples < kFewestSamples) return "too few";
  const double growth = holdings.GrowthOf(site);
  if (growth <= 0) return "level";
  return "+" + Bytes(growth) + (holdings.HasProvedGrowth() ? "/s" : "/s?");
}

int64_t UnexaminedBytes(const Profile& profile, Event event) {
  std::vector<bool> is_under(profile.stacks.Size());
  for (StackId stack = 1; stack < is_under.size(); ++stack)
    is_under[stack] =
        is_under[profile.stacks.Caller(stack)] || LeafNameOf(profile, stack) == kUnexamined;
  int64_t bytes = 0;
  for (const Sample& sample : profile.samples)
    bytes += sample.event == event && is_under[sample.stack] ? sample.weight : 0;
  return bytes;
}

}  // namespace

void WriteHoldings(const Profile& profile, const EventLedger& gauge, const ReportOptions& options,
                   const Page& page) {
  constexpr size_t kMostRows = 8;
  const double all = EventSums(profile, gauge).whole.tally.weight;
  const auto unexamined = static_cast<double>(UnexaminedBytes(profile, gauge.event));
  if (unexamined > 0) {
    page.Paragraph(fmt::format(
        "Of these, {} are proved alive. No collection of the whole heap has examined the other {}, "
        "which may be garbage; --holders tells.",
        Bytes(all - unexamined), Bytes(unexamined)));
  }
  if (!gauge.holdings || all != static_cast<double>(gauge.sampled_total)) return;
  const Holdings& holdings = *gauge.holdings;
  const bool can_be_garbage = InfoOf(gauge.event).HasSubject();
  const auto row = [&](const std::string& proved, const std::string& doubtful,
                       const std::string& trend, std::string name) {
    return TableRow{
        can_be_garbage ? std::vector{proved, doubtful, trend} : std::vector{proved, trend},
        std::move(name)};
  };
  std::vector<TableRow> rows = {
      row(can_be_garbage ? "proved" : "in use", "unexamined", "trend", "site")};
  rows[0].ink = Ink::kBold;
  for (size_t i = 0; i < std::min(holdings.sites.size(), kMostRows); ++i) {
    const Holdings::Site& site = holdings.sites[i];
    if (!options.Shows(i, static_cast<double>(site.proved + site.unexamined) / all)) break;
    rows.push_back(row(Bytes(site.proved), Bytes(site.unexamined), TrendOf(holdings, site),
                       site.subject.empty() ? site.place : site.subject + " from " + site.place));
    if (!site.holder.empty()) rows.push_back({{}, "held by " + site.holder, Ink::kPlain, 2});
  }
  page.Line("");
  WriteTable(rows, page);
  if (holdings.walk) {
    page.Paragraph("Finding the holders stopped the JVM for " + Duration(holdings.walk->pause_ns) +
                   (holdings.walk->is_complete
                        ? "."
                        : ", and did not get through the heap; --holders=TIME allows more."));
  }
}

void WriteResident(const Ledger& ledger, const Page& page) {
  constexpr std::pair<const char*, const char*> kParts[] = {
      {"resident_heap", "Java heap"},
      {"resident_metaspace", "metaspace"},
      {"resident_code", "compiled code"},
      {"resident_stacks", "stacks of Java threads"},
      {"resident_files", "mapped files, such as libraries"},
      {"resident_native", "native memory allocated during the recording"},
      {"resident_rest", "unexplained, such as older native memory and the JVM's own"}};
  if (!ledger.vitals.Last("resident_rest") || !ledger.vitals.Last("resident_native")) return;
  std::vector<TableRow> rows = {
      {{Bytes(ledger.vitals.Last("resident").value_or(0))}, "resident at the end", Ink::kBold}};
  for (const auto& [key, name] : kParts) {
    if (const auto bytes = ledger.vitals.Last(key)) rows.push_back({{Bytes(*bytes)}, name});
  }
  page.Line("");
  WriteTable(rows, page);
  page.Line("");
}

}  // namespace candor
