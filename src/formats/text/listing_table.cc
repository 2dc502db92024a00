#include "src/formats/text/listing_table.h"

#include <algorithm>
#include <tuple>

#include "src/analysis/methods/names.h"
#include "src/formats/text/figures.h"

namespace candor {
namespace {

Tally RankOf(const Listing::Item& item, const ReportOptions& options) {
  return options.sort_by_total ? item.total : item.self.tally;
}

struct ListingColumns {
  void AddHeadings(const char* share, TableRow& row) const {
    row.figures.emplace_back(share);
    if (event.HasMargins()) row.figures.emplace_back("±");
    row.figures.emplace_back(event.WeightHeading());
  }

  void AddFigures(const Tally& tally, TableRow& row) const {
    row.figures.push_back(Percent(event.ShareOf(tally)));
    if (event.HasMargins()) row.figures.push_back(MarginText(tally, event.whole.tally));
    // Collapsed stacks' weights are scaled by the interval.
    const double scale = event.entry.is_bare ? std::max<double>(event.entry.interval, 1) : 1;
    row.figures.push_back(listing.has_whole_bytes ? Count(tally.weight / scale)
                                                  : event.WeightFigure(tally));
  }

  TableRow Headings() const {
    TableRow row{{}, listing.noun, Ink::kBold};
    AddHeadings(listing.has_totals ? "self" : "share", row);
    if (listing.has_objects) row.figures.emplace_back(event.Info().things);
    if (listing.has_totals) AddHeadings("total", row);
    return row;
  }

  TableRow SelfRow(const Sums& self, const std::string& name, Ink ink) const {
    TableRow row{{}, name, ink};
    AddFigures(self.tally, row);
    if (listing.has_objects) row.figures.push_back(Count(self.objects));
    return row;
  }

  const Listing& listing;
  const EventSums& event;
};

}  // namespace

Listing Ranked(Listing listing, const ReportOptions& options) {
  std::erase_if(listing.items,
                [&](const Listing::Item& item) { return RankOf(item, options).weight <= 0; });
  std::ranges::sort(listing.items, {}, [&](const Listing::Item& item) {
    return std::tuple(-RankOf(item, options).weight, -item.total.weight, item.self.tally.weight,
                      std::string_view(item.name));
  });
  return listing;
}

void WriteListing(Listing listing, const EventSums& event, const ReportOptions& options,
                  const Page& page) {
  using Item = Listing::Item;
  listing = Ranked(std::move(listing), options);
  const std::vector<Item>& items = listing.items;
  const ListingColumns columns{listing, event};
  std::vector<TableRow> rows = {columns.Headings()};
  size_t shown = 0;
  for (; shown < items.size() && options.Shows(shown, event.ShareOf(RankOf(items[shown], options)));
       ++shown) {
    const Item& item = items[shown];
    const bool is_faint = listing.has_totals && IsMarker(item.name);
    rows.push_back(columns.SelfRow(item.self, item.name, is_faint ? Ink::kFaint : Ink::kPlain));
    if (listing.has_totals) columns.AddFigures(item.total, rows.back());
  }
  if (shown < items.size()) {
    Sums rest;
    for (size_t i = shown; i < items.size(); ++i) rest += items[i].self;
    rows.push_back(
        columns.SelfRow(rest, "(" + Count(items.size() - shown) + " more)", Ink::kFaint));
  }
  page.Line("");
  WriteTable(rows, page);
}

}  // namespace candor
