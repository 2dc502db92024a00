#include "src/formats/text/duration_table.h"

#include <algorithm>

#include "src/formats/text/figures.h"

namespace candor {
namespace {

TableRow DurationRow(const Histogram& histogram, std::string name, Ink ink) {
  TableRow row{{Count(histogram.Count())}, std::move(name), ink};
  for (const int64_t time_ns : {histogram.Quantile(0.5), histogram.Quantile(0.99), histogram.Max()})
    row.figures.push_back(Duration(static_cast<double>(time_ns)));
  return row;
}

}  // namespace

void WriteDurations(const Profile& profile, const EventSums& event, const ReportOptions& options,
                    const Page& page) {
  const Durations& durations = event.entry.durations;
  const EventInfo& info = InfoOf(event.entry.event);
  int64_t weight = 0;
  for (const Sample& sample : profile.samples)
    weight += sample.event == info.event ? sample.weight : 0;
  if (!durations.Covers(weight)) {
    // Releases that name no JVM kept no durations either.
    if (info.has_histogram && profile.timeline.step_ns > 0 && profile.jvms.size() > 1)
      page.Paragraph("There are no percentiles, since this is a part of a recording whose " +
                         std::string(info.things) + " were added up in steps of time.",
                     Ink::kFaint);
    return;
  }

  std::vector<std::pair<double, std::string>> order;
  double total = 0;
  for (const auto& [subject, histogram] : durations.by_subject) {
    total += order.emplace_back(histogram.Sum(), subject).first;
  }
  std::ranges::stable_sort(order, {}, [](const auto& row) { return -row.first; });

  std::vector<TableRow> rows = {
      {{std::string(info.things), "p50", "p99", "max"}, std::string(info.subject), Ink::kBold}};
  Histogram rest;
  for (const auto& [sum, subject] : order) {
    const Histogram& histogram = durations.by_subject.at(subject);
    if (subject != Durations::kOthers && options.Shows(rows.size() - 1, sum / total)) {
      rows.push_back(DurationRow(histogram, subject, Ink::kPlain));
    } else {
      rest.Add(histogram);
    }
  }
  if (rest.Count() > 0) rows.push_back(DurationRow(rest, "(the rest)", Ink::kFaint));
  page.Line("");
  WriteTable(rows, page);
  if (!event.HasMargins()) return;
  page.Paragraph("Counts, percentiles and short maxima are estimates, since " +
                     std::string(info.things) + " under " +
                     Duration(static_cast<double>(event.entry.LongestInterval())) +
                     " were sampled.",
                 Ink::kFaint);
}

}  // namespace candor
