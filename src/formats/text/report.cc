#include "src/formats/text/report.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <tuple>

#include "src/formats/text/account.h"
#include "src/formats/text/callers.h"
#include "src/formats/text/figures.h"
#include "src/formats/text/table.h"
#include "src/profile/methods/method_tree.h"
#include "src/profile/methods/names.h"

namespace candor {
namespace {

struct Item {
  std::string name;
  Tally self{};
  Tally total{};
};

struct Listing {
  std::string noun;
  std::vector<Item> items;
  bool has_totals = false;
};

Listing ListingOf(std::string noun, const std::map<std::string, Tally>& tallies) {
  Listing listing{std::move(noun), {}};
  for (const auto& [name, tally] : tallies) listing.items.push_back({name, tally, tally});
  return listing;
}

Listing Methods(const Profile& profile, Event event, const ReportOptions& options) {
  const bool lines = options.by == ReportOptions::By::kLine;
  // Nearly every wait ends in the same few methods of the JDK.
  const bool waits = event == Event::kWall || event == Event::kLock;
  MethodTree tree({.app_prefixes = options.app_prefixes,
                   .skips_standard_library = waits,
                   .signatures = options.signatures,
                   .lines = lines});
  const std::vector<Tally> by_stack = tree.Add(profile, event);
  const std::vector<Tally> selves = tree.Selves(by_stack);
  const std::vector<Tally> totals = tree.Totals(by_stack);
  Listing listing{lines ? "line" : "method", {}, true};
  for (MethodId method = 0; method < tree.MethodCount(); ++method) {
    if (totals[method].weight <= 0) continue;
    listing.items.push_back({tree.Name(method), selves[method], totals[method]});
  }
  return listing;
}

// Collapsed stacks name a thread, if at all, in the root frame.
std::string ThreadOf(const Profile& profile, const Sample& sample) {
  const Thread& thread = profile.threads[sample.thread];
  if (!thread.name.empty() || thread.tid != 0) return ThreadText(thread, {.threads = true});
  if (sample.stack != StackTree::kEmpty) {
    const Frame& root = profile.frames[profile.stacks.Frames(sample.stack).front()];
    const std::string& name = profile.functions[root.function].name;
    if (IsMarker(name) && name.find(" tid=") != std::string::npos) return name;
  }
  return "[no thread recorded]";
}

Listing Threads(const Profile& profile, const EventLedger& entry) {
  std::map<std::string, Tally> tallies;
  for (const Sample& sample : profile.samples) {
    if (sample.event == entry.event) tallies[ThreadOf(profile, sample)] += TallyOf(sample, entry);
  }
  return ListingOf("thread", tallies);
}

// The leaves that were charged to a Java method: classes, or else stubs and native functions.
Listing Leaves(const Profile& profile, const EventLedger& entry) {
  const bool classes = InfoOf(entry.event).has_class_leaf;
  std::vector<bool> is_java;
  is_java.reserve(profile.frames.size());
  for (const Frame& frame : profile.frames) {
    is_java.push_back(IsJavaMethod(profile.functions[frame.function].name, frame.kind));
  }
  std::vector<bool> has_java(profile.stacks.Size());
  for (StackId stack = 1; stack < has_java.size(); ++stack) {
    has_java[stack] = has_java[profile.stacks.Caller(stack)] || is_java[profile.stacks.Leaf(stack)];
  }
  std::map<std::string, Tally> tallies;
  for (const Sample& sample : profile.samples) {
    if (sample.event != entry.event || sample.stack == StackTree::kEmpty) continue;
    const FrameId leaf = profile.stacks.Leaf(sample.stack);
    const std::string& name = profile.functions[profile.frames[leaf].function].name;
    if (classes ? profile.frames[leaf].kind == FrameKind::kClass
                : has_java[sample.stack] && !is_java[leaf] && !IsMarker(name)) {
      tallies[name] += TallyOf(sample, entry);
    }
  }
  return ListingOf(classes ? "class" : "native function or stub", tallies);
}

struct Reporter {
  std::vector<std::string> Figures(const Tally& tally) const {
    return {Percent(tally.weight / whole.weight), MarginText(tally, whole),
            WeightText(entry, tally.weight)};
  }

  void Write(Listing listing, size_t most_rows) const {
    std::vector<Item>& items = listing.items;
    if (!options.sort_by_total) std::erase_if(items, [](auto& i) { return i.self.weight <= 0; });
    std::ranges::sort(items, {}, [&](const Item& item) {
      const double first = options.sort_by_total ? item.total.weight : item.self.weight;
      return std::tuple(-first, -item.total.weight, item.self.weight, std::string_view(item.name));
    });
    const char* const unit = InfoOf(entry.event).CountsBytes()              ? "bytes"
                             : entry.is_bare && entry.event != Event::kLock ? "samples"
                                                                            : "time";
    std::vector<TableRow> rows = {{{"share", "±", unit}, listing.noun, Ink::kBold}};
    if (listing.has_totals) rows[0].figures = {"self", "±", unit, "total", "±", unit};
    const size_t shown = most_rows == 0 ? items.size() : std::min(most_rows, items.size());
    Tally rest;
    for (size_t i = shown; i < items.size(); ++i) rest += items[i].self;
    for (size_t i = 0; i < shown; ++i) {
      TableRow row{Figures(items[i].self), items[i].name};
      if (listing.has_totals) {
        std::ranges::move(Figures(items[i].total), std::back_inserter(row.figures));
      }
      if (IsMarker(row.name) && listing.has_totals) row.ink = Ink::kFaint;
      rows.push_back(std::move(row));
    }
    if (shown < items.size()) {
      rows.push_back({Figures(rest), "(" + Count(items.size() - shown) + " more)", Ink::kFaint});
    }
    page.Line("");
    WriteTable(rows, page);
  }

  void WriteTitle() const {
    std::string title = std::string(EventTitle(entry.event)) + ": ";
    title += WeightText(entry, whole.weight);
    if (!entry.is_bare) {
      title += " in " + Counted(samples, "sample");
    } else if (!InfoOf(entry.event).has_class_leaf) {
      title += " samples";
    }
    const int64_t duration_ns = profile.ledger.duration_ns;
    page.Paragraph(duration_ns > 0 ? title + " over " + Duration(duration_ns) : title, Ink::kBold);
  }

  void WriteTables() const {
    WriteTitle();
    if (options.by == ReportOptions::By::kThread) {
      Write(Threads(profile, entry), options.rows);
      return;
    }
    Write(Methods(profile, entry.event, options), options.rows);

    constexpr size_t kLeafRows = 5;
    constexpr double kWorthATable = 0.02;
    Listing leaves = Leaves(profile, entry);
    double weight = 0;
    for (const Item& item : leaves.items) weight += item.self.weight;
    if (weight < kWorthATable * whole.weight) return;
    if (!InfoOf(entry.event).has_class_leaf) leaves.noun += ", counted above";
    Write(std::move(leaves), options.rows == 0 ? 0 : std::min(options.rows, kLeafRows));
  }

  const Profile& profile;
  const EventLedger& entry;
  const ReportOptions& options;
  const Page& page;
  Tally whole{};
  int64_t samples = 0;
};

void WriteEvent(const Profile& profile, const EventLedger& entry, const ReportOptions& options,
                const Page& page) {
  Reporter reporter{profile, entry, options, page};
  for (const Sample& sample : profile.samples) {
    if (sample.event != entry.event) continue;
    reporter.whole += TallyOf(sample, entry);
    reporter.samples += sample.count;
  }
  if (reporter.whole.weight <= 0) {
    page.Line(std::string(EventTitle(entry.event)) + ": no samples", Ink::kBold);
  } else if (options.callers_of.empty()) {
    reporter.WriteTables();
  } else {
    WriteCallers(profile, entry, options, page);
  }
}

void WriteLegend(const Page& page) {
  page.Paragraph("± is the 95% margin of sampling error, in percentage points.", Ink::kFaint);
}

}  // namespace

void WriteReport(const Profile& profile, Event event, const ReportOptions& options,
                 const Sink& out) {
  const EventLedger* const entry = profile.ledger.Find(event);
  if (entry == nullptr) {
    throw std::runtime_error("the profile has no " + std::string(InfoOf(event).name) + " event");
  }
  const Page page{out, options.colour, options.width};
  WriteEvent(profile, *entry, options, page);
  if (!options.with_ledger) return;
  page.Line("");
  WriteLegend(page);
  WriteAccount(*entry, page);
  WriteCostAndWarnings(profile.ledger, page);
}

void WriteText(const Profile& profile, const View& view, const Sink& out) {
  const Page page{out};
  const ReportOptions options{
      .by = view.lines ? ReportOptions::By::kLine : ReportOptions::By::kMethod,
      .signatures = view.signatures};
  for (const EventLedger& entry : profile.ledger.events) {
    WriteEvent(profile, entry, options, page);
    page.Line("");
    if (view.threads) {
      WriteEvent(profile, entry, {.by = ReportOptions::By::kThread}, page);
      page.Line("");
    }
    WriteAccount(entry, page);
    page.Line("");
  }
  WriteLegend(page);
  WriteCostAndWarnings(profile.ledger, page);
}

}  // namespace candor
