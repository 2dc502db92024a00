#include "src/formats/text/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "src/analysis/methods/activity.h"
#include "src/formats/jvm_text.h"
#include "src/formats/safe_text.h"
#include "src/formats/text/account.h"
#include "src/formats/text/call_table.h"
#include "src/formats/text/callers.h"
#include "src/formats/text/duration_table.h"
#include "src/formats/text/figures.h"
#include "src/formats/text/holdup_table.h"
#include "src/formats/text/listing_table.h"
#include "src/formats/text/memory_tables.h"
#include "src/formats/text/pause_table.h"
#include "src/formats/text/pool_table.h"
#include "src/formats/text/sites.h"

namespace candor {
namespace {

using By = ReportOptions::By;

std::string KeyList(const std::set<std::string>& keys) {
  std::string text;
  for (const std::string& key : keys) text += (text.empty() ? "" : ", ") + SafeText(key);
  return text;
}

void CheckSubject(const EventLedger& entry, std::string_view subject) {
  std::vector<std::string_view> names;
  for (const EventInfo& info : kEvents) {
    if (info.subject == subject) names.push_back(info.name);
  }
  const std::string_view own = InfoOf(entry.event).name;
  if (std::ranges::count(names, own) > 0) return;
  std::ranges::sort(names);
  const auto list = [&](std::string_view word) {
    return names.size() < 2
               ? fmt::format("{}", fmt::join(names, ""))
               : fmt::format("{} {} {}", fmt::join(names.begin(), names.end() - 1, ", "), word,
                             names.back());
  };
  if (entry.is_event_unknown)
    throw std::runtime_error("say with -e whether the file is of " + list("or"));
  throw std::runtime_error(fmt::format("the {} event has no {}; {} {}", own, Plural(subject),
                                       list("and"), names.size() == 1 ? "does" : "do"));
}

void CheckGrouping(const Profile& profile, Event event, const ReportOptions& options) {
  if (options.by == By::kClass) CheckSubject(*profile.ledger.Find(event), options.subject);
  if (options.by == By::kJvm && profile.jvms.size() == 1)
    throw std::runtime_error("the profile does not say which JVMs it is of");
  if (options.by != By::kLabel) return;
  const std::set<std::string> keys = LabelKeys(profile);
  if (keys.empty()) throw std::runtime_error("the profile has no labels");
  if (options.label_key.empty() || keys.contains(options.label_key)) return;
  throw std::runtime_error("no sample has a label '" + SafeText(options.label_key) +
                           "'; the keys are " + KeyList(keys));
}

void WriteEventTitle(const Profile& profile, const EventSums& event, const Page& page) {
  const EventLedger& entry = event.entry;
  std::string title = EventTitle(entry) + ": ";
  if (event.whole.tally.weight <= 0) {
    page.Line(title + "no samples", Ink::kBold);
    return;
  }
  title += event.WeightFigure(event.whole.tally);
  if (event.is_exact) {
    title += " bytes in " + Counted(event.whole.objects, event.Info().Thing());
  } else if (entry.has_counts && !entry.is_bare) {
    title += " in " + Counted(event.whole.samples, "sample");
  } else if (event.WeightHeading() == "samples") {
    title += " samples";
  }
  const int64_t duration_ns = profile.ledger.duration_ns;
  page.Paragraph(duration_ns > 0 ? title + " over " + Duration(duration_ns) : title, Ink::kBold);
}

void WriteJvms(const Profile& profile, By by, const Page& page) {
  const size_t count = profile.jvms.size() - 1;
  if (count == 1) page.Paragraph("JVM: " + SafeText(JvmSummary(profile.jvms[1])), Ink::kFaint);
  if (count > 1 && by != By::kJvm)
    page.Paragraph(Counted(count, "JVM") + "; see report --by jvm.", Ink::kFaint);
}

constexpr size_t kLeafRows = 5;
constexpr double kWorthATable = 0.02;

void WriteLibraryLeaves(const Profile& profile, const EventSums& event, ReportOptions options,
                        const Page& page) {
  if (!FindsOwnCode(profile, options) || !event.Info().IsPeriodic() || event.Info().is_elapsed)
    return;
  Listing leaves = ListLibraryLeaves(profile, event.entry);
  Tally all;
  for (const Listing::Item& item : leaves.items) all += item.self.tally;
  if (all.weight <= 0 || event.ShareOf(all) < options.cutoff.value_or(kWorthATable)) return;
  options.rows = std::min(options.rows, kLeafRows);
  WriteListing(std::move(leaves), event, options, page);
}

// What the methods' samples ended in: subjects, or else stubs and native functions.
void WriteLeaves(const Profile& profile, const EventSums& event, ReportOptions options,
                 const Page& page) {
  Listing leaves = event.Info().HasSubject() ? ListSubjects(profile, event.entry)
                                             : ListNativeLeaves(profile, event.entry);
  Tally named;
  for (const Listing::Item& item : leaves.items) {
    if (item.name != NoSubject(event.entry.event)) named += item.self.tally;
  }
  if (named.weight <= 0 || event.ShareOf(named) < options.cutoff.value_or(kWorthATable)) return;
  // Who records every allocation wants the classes.
  if (!event.is_exact) options.rows = std::min(options.rows, kLeafRows);
  WriteListing(std::move(leaves), event, options, page);
  WriteDurations(profile, event, options, page);
}

void WriteCauses(const Profile& profile, const EventInfo& info, const ReportOptions& options,
                 const Page& page) {
  if (info.leaf == Leaf::kState) WritePools(profile, info.event, options, page);
  for (const EventLedger& entry : profile.ledger.events) {
    const std::optional<Event> explained = InfoOf(entry.event).explains;
    if (explained && (entry.event == info.event || (explained == info.event && options.is_alone)))
      WriteHoldups(profile, entry, options, page);
  }
}

// The profile, but for the time of the JVM's idle service threads, which would top every table.
class WithoutService {
 public:
  WithoutService(const Profile& profile, Event event) : whole_(profile) {
    if (InfoOf(event).leaf != Leaf::kState) return;
    const std::vector<bool> is_idle = IsIdleService(profile, event);
    for (size_t i = 0; i < is_idle.size(); ++i)
      left_out_ns_ += is_idle[i] ? profile.samples[i].weight : 0;
    if (left_out_ns_ == 0) return;
    part_ = profile;
    for (size_t i = 0; i < is_idle.size(); ++i)
      part_->samples[i].count = is_idle[i] ? -1 : part_->samples[i].count;
    EraseSamples(*part_, [](const Sample& sample) { return sample.count < 0; });
  }

  const Profile& Get() const { return part_ ? *part_ : whole_; }

  void SayWhatIsLeftOut(const Page& page) const {
    if (!part_) return;
    page.Paragraph("This leaves out " + Duration(static_cast<double>(left_out_ns_)) +
                       " in which the JVM's and Candor's own threads had nothing to do.",
                   Ink::kFaint);
  }

 private:
  const Profile& whole_;
  std::optional<Profile> part_;
  int64_t left_out_ns_ = 0;
};

void WriteTables(const Profile& profile, const EventSums& event, const ReportOptions& options,
                 const Page& page) {
  if (event.whole.tally.weight <= 0) return;
  const EventLedger& entry = event.entry;
  switch (options.by) {
    case By::kMethod:
    case By::kLine:
      if (event.Info().IsGauge()) WriteHoldings(profile, entry, options, page);
      WriteListing(ListMethods(profile, entry.event, options), event, options, page);
      WriteLibraryLeaves(profile, event, options, page);
      WriteLeaves(profile, event, options, page);
      return WriteCauses(profile, event.Info(), options, page);
    case By::kJvm:
      return WriteListing(ListByJvm(profile, entry), event, options, page);
    case By::kThread:
      WriteListing(ListThreads(profile, entry), event, options, page);
      if (event.Info().leaf == Leaf::kState) WritePools(profile, entry.event, options, page);
      return;
    case By::kSite:
      return WriteSites(profile, event, options, page);
    case By::kClass: {
      Listing subjects = ListSubjects(profile, entry);
      subjects.has_whole_bytes = event.Info().unit == Unit::kBytes;
      WriteListing(std::move(subjects), event, options, page);
      return WriteDurations(profile, event, options, page);
    }
    case By::kLabel:
      for (const std::string& key : LabelKeys(profile)) {
        if (!options.label_key.empty() && key != options.label_key) continue;
        WriteListing(ListLabelValues(profile, entry, key), event, options, page);
      }
  }
}

void WriteLabelKeys(const Profile& profile, const Page& page) {
  const std::set<std::string> keys = LabelKeys(profile);
  if (!keys.empty()) page.Paragraph("Labels: " + KeyList(keys) + "; see report --by label.");
}

void WriteWholeJvm(const Profile& profile, const Page& page) {
  WriteResident(profile.ledger, page);
  WritePauses(profile, page);
}

void WriteLegend(const Page& page) {
  page.Paragraph("± is the 95% margin of sampling error, in percentage points.", Ink::kFaint);
}

}  // namespace

void WriteReport(const Profile& whole, Event event, const ReportOptions& options, const Sink& out) {
  const WithoutService shown(whole, event);
  const Profile& profile = shown.Get();
  const EventLedger* const entry = profile.ledger.Find(event);
  if (entry == nullptr) {
    throw std::runtime_error("the profile has no " + std::string(InfoOf(event).name) + " event");
  }
  CheckGrouping(profile, event, options);
  const Page page{out, options.colour, options.width};
  const EventSums sums(profile, *entry);
  const bool shows_callers = !options.callers_of.empty() && sums.whole.tally.weight > 0;
  if (shows_callers) {
    WriteCallers(profile, *entry, options, page);
  } else {
    if (InfoOf(event).has_calls && !entry->is_bare && options.by == By::kMethod)
      WriteCalls(*entry, options, page);
    WriteEventTitle(profile, sums, page);
    shown.SayWhatIsLeftOut(page);
    if (options.names_jvms) WriteJvms(profile, options.by, page);
    WriteTables(profile, sums, options, page);
  }
  if (!options.with_ledger) return;
  page.Line("");
  WriteAccount(*entry, page);
  if (!options.is_last) return;
  WriteWholeJvm(profile, page);
  if (options.by != By::kLabel) WriteLabelKeys(profile, page);
  const auto has_margins = [&](const EventLedger& e) { return EventSums(profile, e).HasMargins(); };
  if (std::ranges::any_of(profile.ledger.events, has_margins)) WriteLegend(page);
  WriteCostAndWarnings(profile.ledger, page);
}

void WriteText(const Profile& profile, const View& view, const Sink& out) {
  constexpr int kSiteRows = 10;  // each takes up to six lines
  const Page page{out};
  const ReportOptions methods{.by = view.lines ? By::kLine : By::kMethod,
                              .rows = static_cast<size_t>(view.rows.value_or(ReportOptions().rows)),
                              .signatures = view.signatures,
                              .cutoff = view.cutoff,
                              .style = view};
  const ReportOptions threads{.by = By::kThread, .cutoff = view.cutoff};
  const ReportOptions sites{.by = By::kSite,
                            .rows = static_cast<size_t>(view.site_rows.value_or(kSiteRows)),
                            .signatures = view.signatures,
                            .cutoff = view.cutoff,
                            .sites_by_thread = view.threads,
                            .style = view};
  bool has_margins = false;
  for (const EventLedger& entry : profile.ledger.events) {
    const WithoutService shown(profile, entry.event);
    const Profile& part = shown.Get();
    const EventSums sums(part, entry);
    has_margins = has_margins || sums.HasMargins();
    if (sums.Info().has_calls && !entry.is_bare) WriteCalls(entry, methods, page);
    WriteEventTitle(part, sums, page);
    shown.SayWhatIsLeftOut(page);
    if (&entry == &profile.ledger.events.front()) WriteJvms(part, By::kJvm, page);
    WriteTables(part, sums, methods, page);
    if (profile.jvms.size() > 2)
      WriteTables(part, sums, {.by = By::kJvm, .cutoff = view.cutoff}, page);
    if (view.threads) WriteTables(part, sums, threads, page);
    WriteTables(part, sums, sites, page);
    page.Line("");
    WriteAccount(entry, page);
    page.Line("");
  }
  WriteWholeJvm(profile, page);
  WriteLabelKeys(profile, page);
  if (has_margins) WriteLegend(page);
  WriteCostAndWarnings(profile.ledger, page);
}

}  // namespace candor
