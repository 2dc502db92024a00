#include "src/formats/text/sites.h"

#include <fmt/format.h>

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
    return std::tie(subject, trace, thread) < std::tie(other.subject, other.trace, other.thread);
  }

  std::string subject{};
  std::vector<MethodId> trace{};  // innermost first
  std::string thread{};
};

// For each of a table's events, in the order of their columns.
using SiteSums = std::array<Sums, 2>;

class SiteTable {
 public:
  SiteTable(const Profile& profile, const EventSums& ranking, const ReportOptions& options)
      : ranking_(ranking),
        options_(options),
        tree_(ChargingFor(profile, ranking.entry.event, options)) {
    std::vector<Event> events = {Info().event};
    // A gauge's columns come before its origin's.
    if (const std::optional<Event> partner = PartnerOf(Info().event))
      events.insert(Info().IsGauge() ? events.end() : events.begin(), *partner);
    for (const Event event : events) {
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
  const EventInfo& Info() const { return ranking_.Info(); }

  void Add(const Profile& profile, const EventLedger& entry) {
    const size_t column = events_.size();
    events_.emplace_back(profile, entry);
    if (entry.event == Info().event) ranking_column_ = column;
    const std::vector<StackId> charged = tree_.Charge(profile, entry.event);
    for (size_t i = 0; i < charged.size(); ++i) {
      const Sample& sample = profile.samples[i];
      if (sample.event != entry.event || sample.weight <= 0) continue;
      Site site;
      if (Info().HasSubject()) site.subject = SubjectOf(profile, sample);
      if (options_.sites_by_thread) site.thread = ThreadOf(profile, sample);
      for (StackId stack = charged[i];
           stack != StackTree::kEmpty && site.trace.size() < kTraceDepth;
           stack = tree_.Stacks().Caller(stack)) {
        site.trace.push_back(tree_.Stacks().Leaf(stack));
      }
      sites_[std::move(site)].at(column) += SumsOf(sample, entry);
    }
  }

  std::string Title() const {
    return std::string(ranking_.entry.is_event_unknown ? "By site" : Info().sites_title);
  }

  std::string Note() const {
    if (ranking_.entry.is_event_unknown) return "";
    if (Info().IsDuration() && ranking_.HasMargins()) return ThresholdNote();
    const std::optional<Event> partner = PartnerOf(Info().event);
    if (!partner || events_.size() > 1) return "";
    const EventInfo& missing = InfoOf(*partner);
    return fmt::format(
        "This profile has no {} event, so what {} is not known.", missing.name,
        missing.IsGauge() ? "survives" : fmt::format("was {} in all", missing.weight_heading));
  }

  std::string ThresholdNote() const {
    const EventLedger& entry = ranking_.entry;
    if (Info().has_calls)
      return "Only slow calls are samples, and past about 1,000 a second one can stand for many.";
    const bool rose = entry.LongestInterval() > entry.interval;
    return fmt::format(
        "The count is of samples, not of {0}s: {1} {0} of {2} or more is one sample, and one "
        "sample of "
        "the shorter {0}s can stand for many. {3}{4}=0 counts every {0}.",
        Info().Thing(), Info().things.find_first_of("aeiou") == 0 ? "an" : "a",
        Duration(entry.LongestInterval()),
        rose ? "The threshold rose to that from " + Duration(entry.interval) + ". " : "",
        Info().name);
  }

  // Of the column beside the event's weight. Empty if the profile does not tell.
  static std::string_view CountHeading(const EventSums& event) {
    const EventInfo& info = event.Info();
    if (event.entry.is_bare) return "";
    if (info.unit == Unit::kBytes) {
      return event.whole.objects > 0 || event.whole.samples == 0 ? info.things : "";
    }
    if (!event.entry.has_counts) return "";
    return info.IsDuration() && !event.HasMargins() ? info.things : "samples";
  }

  TableRow Headings() const {
    TableRow row{{"rank", "self"},
                 Info().HasSubject() ? fmt::format("{} and trace", Info().subject) : "trace",
                 Ink::kBold};
    if (ranking_.HasMargins()) row.figures.emplace_back("±");
    row.figures.emplace_back("accum");
    for (const EventSums& event : events_) {
      // Side by side, "bytes" would not tell two events apart.
      const bool is_bytes = Info().unit == Unit::kBytes && !event.entry.is_event_unknown;
      row.figures.emplace_back(is_bytes ? event.Info().weight_heading : event.WeightHeading());
      if (!CountHeading(event).empty()) row.figures.emplace_back(CountHeading(event));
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
      if (CountHeading(events_[i]).empty()) continue;
      // A long wait can be several samples.
      const bool counts_things = CountHeading(events_[i]) != "samples" &&
                                 (Info().unit == Unit::kBytes || part.objects > 0);
      figures.push_back(counts_things ? Count(part.objects) : Count(part.samples));
    }
    return figures;
  }

  void AddRows(const Site& site, std::vector<std::string> figures,
               std::vector<TableRow>& rows) const {
    std::vector<std::string> names;
    if (Info().HasSubject()) names.push_back(site.subject);
    for (const MethodId method : site.trace)
      names.push_back(Styled(tree_.Name(method), options_.style));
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
