#include "src/formats/text/sites.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "src/formats/text/figures.h"
#include "src/formats/text/listings.h"

namespace candor {
namespace {

constexpr size_t kTraceDepth = 4;  // hprof's default

struct Site {
  bool operator<(const Site& other) const {
    return std::tie(class_name, trace, thread) <
           std::tie(other.class_name, other.trace, other.thread);
  }

  std::string class_name{};
  std::vector<MethodId> trace{};  // innermost first
  std::string thread{};
};

// For each of a table's events, in the order of their columns.
using SiteSums = std::array<Sums, 2>;

class SiteTable {
 public:
  SiteTable(const Profile& profile, const EventSums& ranking, const ReportOptions& options)
      : ranking_(ranking), options_(options), tree_(ChargingFor(ranking.entry.event, options)) {
    if (Info().unit != Unit::kBytes) {
      Add(profile, ranking.entry);
      return;
    }
    for (const Event event : {Event::kLive, Event::kAlloc}) {
      if (const EventLedger* const entry = profile.ledger.Find(event)) Add(profile, *entry);
    }
  }

  void Write(const Page& page) const {
    page.Line("");
    page.Paragraph(Title(), Ink::kBold);
    WriteTable(Rows(), page);
    if (const std::string note = Note(); !note.empty()) page.Paragraph(note, Ink::kFaint);
  }

 private:
  const EventInfo& Info() const { return InfoOf(ranking_.entry.event); }

  void Add(const Profile& profile, const EventLedger& entry) {
    const size_t column = events_.size();
    events_.emplace_back(profile, entry);
    if (entry.event == Info().event) ranking_column_ = column;
    const std::vector<StackId> charged = tree_.Charge(profile, entry.event);
    for (size_t i = 0; i < charged.size(); ++i) {
      const Sample& sample = profile.samples[i];
      if (sample.event != entry.event || sample.weight <= 0) continue;
      Site site;
      if (Info().HasSubject()) site.class_name = ClassOf(profile, sample);
      if (options_.sites_by_thread) site.thread = ThreadOf(profile, sample);
      for (StackId stack = charged[i];
           stack != StackTree::kEmpty && site.trace.size() < kTraceDepth;
           stack = tree_.Stacks().Caller(stack)) {
        site.trace.push_back(tree_.Stacks().Leaf(stack));
      }
      sites_[std::move(site)].at(column) += SumsOf(sample, entry);
    }
  }

  const char* Title() const {
    if (ranking_.entry.is_event_unknown) return "By site";
    switch (Info().event) {
      case Event::kAlloc:
        return "Allocation sites, by allocated bytes";
      case Event::kLive:
        return "Allocation sites, by live bytes";
      case Event::kLock:
        return "Waits for locks, by site";
      case Event::kWall:
        return "Wall samples, by site";
      default:
        return "CPU samples, by site";
    }
  }

  std::string Note() const {
    const EventLedger& entry = ranking_.entry;
    if (entry.is_event_unknown) return "";
    if (entry.event == Event::kLock && ranking_.HasMargins()) return ThresholdNote();
    if (Info().unit != Unit::kBytes || events_.size() > 1) return "";
    return entry.event == Event::kAlloc
               ? "This profile has no live event, so what survives is not known."
               : "This profile has no alloc event, so what was allocated in all is not known.";
  }

  std::string ThresholdNote() const {
    const EventLedger& entry = ranking_.entry;
    std::string note = "The count is of samples, not of waits: a wait of " +
                       Duration(entry.LongestInterval()) +
                       " or more is one sample, and one sample of the shorter waits can stand for "
                       "many. ";
    if (entry.LongestInterval() > entry.interval) {
      note += "The threshold rose to that from " + Duration(entry.interval) + ". ";
    }
    return note + "lock=0 counts every wait.";
  }

  // Of the column beside the event's weight. Null if the profile does not tell.
  static const char* CountHeading(const EventSums& event) {
    if (event.entry.is_bare) return nullptr;
    if (InfoOf(event.entry.event).unit == Unit::kBytes) {
      return event.whole.objects > 0 || event.whole.samples == 0 ? "objects" : nullptr;
    }
    if (!event.entry.has_counts) return nullptr;
    return event.entry.event == Event::kLock && !event.HasMargins() ? "waits" : "samples";
  }

  TableRow Headings() const {
    TableRow row{{"rank", "self"}, Info().HasSubject() ? "class and trace" : "trace", Ink::kBold};
    if (ranking_.HasMargins()) row.figures.emplace_back("±");
    row.figures.emplace_back("accum");
    for (const EventSums& event : events_) {
      const char* const bytes = event.entry.event == Event::kLive ? "live" : "allocated";
      const bool is_bytes = Info().unit == Unit::kBytes && !event.entry.is_event_unknown;
      row.figures.emplace_back(is_bytes ? bytes : event.WeightHeading());
      if (const char* const heading = CountHeading(event)) row.figures.emplace_back(heading);
    }
    return row;
  }

  std::vector<std::string> Figures(const std::string& rank, const SiteSums& sums,
                                   const Tally& accumulated) const {
    const Tally& self = sums.at(ranking_column_).tally;
    std::vector<std::string> figures = {rank, Percent(ranking_.ShareOf(self))};
    if (ranking_.HasMargins()) figures.push_back(MarginText(self, ranking_.whole.tally));
    figures.push_back(Percent(ranking_.ShareOf(accumulated)));
    for (size_t i = 0; i < events_.size(); ++i) {
      const Sums& part = sums.at(i);
      figures.push_back(events_[i].WeightFigure(part.tally));
      if (CountHeading(events_[i]) == nullptr) continue;
      figures.push_back(Info().unit == Unit::kBytes ? Count(part.objects) : Count(part.samples));
    }
    return figures;
  }

  void AddRows(const Site& site, std::vector<std::string> figures,
               std::vector<TableRow>& rows) const {
    std::vector<std::string> names;
    if (Info().HasSubject()) names.push_back(site.class_name);
    for (const MethodId method : site.trace) names.push_back(tree_.Name(method));
    if (options_.sites_by_thread) names.push_back(site.thread);
    rows.push_back({std::move(figures), names.front()});
    for (size_t i = 1; i < names.size(); ++i) rows.push_back({{}, names[i], Ink::kFaint, 2});
  }

  std::vector<TableRow> Rows() const {
    using Entry = decltype(sites_)::value_type;
    std::vector<const Entry*> order;
    order.reserve(sites_.size());
    for (const Entry& entry : sites_) order.push_back(&entry);
    std::ranges::sort(order, {}, [&](const Entry* entry) {
      const SiteSums& sums = entry->second;
      return std::tuple<double, double, const Site&>(-sums.at(ranking_column_).tally.weight,
                                                     -sums.at(1 - ranking_column_).tally.weight,
                                                     entry->first);
    });

    std::vector<TableRow> rows = {Headings()};
    Tally accumulated;
    size_t shown = 0;
    for (; shown < order.size(); ++shown) {
      const auto& [site, sums] = *order[shown];
      const Tally& self = sums.at(ranking_column_).tally;
      if (!options_.Shows(shown, ranking_.ShareOf(self))) break;
      accumulated += self;
      AddRows(site, Figures(std::to_string(shown + 1), sums, accumulated), rows);
    }
    if (shown == order.size()) return rows;
    SiteSums rest;
    for (size_t i = shown; i < order.size(); ++i) {
      for (size_t column = 0; column < rest.size(); ++column) {
        rest.at(column) += order[i]->second.at(column);
      }
    }
    rows.push_back({Figures("", rest, ranking_.whole.tally),
                    "(" + Count(order.size() - shown) + " more)", Ink::kFaint});
    return rows;
  }

  const EventSums& ranking_;
  const ReportOptions& options_;
  MethodTree tree_;
  std::vector<EventSums> events_;
  size_t ranking_column_ = 0;
  std::map<Site, SiteSums> sites_;
};

}  // namespace

void WriteSites(const Profile& profile, const EventSums& event, const ReportOptions& options,
                const Page& page) {
  SiteTable(profile, event, options).Write(page);
}

}  // namespace candor
