#include "src/formats/text/call_table.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "src/formats/numbers.h"
#include "src/formats/safe_text.h"

namespace candor {
namespace {

using CallRow = std::pair<const std::string, MethodCalls>;

std::string Nanoseconds(int64_t time_ns) { return Duration(static_cast<double>(time_ns)); }

std::string Percentile(const MethodCalls& calls, double share) {
  if (calls.lengths.Buckets().empty()) return "";
  return Nanoseconds(share < 1 ? calls.lengths.Quantile(share) : calls.lengths.Max());
}

// A signature only where it tells two methods apart.
std::string MethodTitle(const Calls& calls, const std::string& name, bool wants_signature) {
  const std::string start = name.substr(0, name.find('(') + 1);
  const auto first = calls.by_method.lower_bound(start);
  const bool is_overloaded = first != calls.by_method.end() &&
                             std::next(first) != calls.by_method.end() &&
                             std::next(first)->first.starts_with(start);
  return wants_signature || is_overloaded ? name : name.substr(0, name.find('('));
}

void WriteUntraced(const Calls& calls, const Page& page) {
  constexpr size_t kMostNamed = 5;
  size_t named = 0;
  for (const auto& [name, why] : calls.untraced) {
    if (++named > kMostNamed)
      return page.Paragraph("More were not traced; the ledger lists them.", Ink::kFaint);
    page.Paragraph(SafeText(name) + " was not traced, as it " + SafeText(why) + ".", Ink::kFaint);
  }
}

}  // namespace

void WriteCalls(const EventLedger& entry, const ReportOptions& options, const Page& page) {
  if (!entry.calls) {
    page.Paragraph("Calls: only a whole recording or period has the table of all calls.",
                   Ink::kFaint);
    return page.Line("");
  }
  const Calls& calls = *entry.calls;
  std::vector<const CallRow*> order;
  double count = 0;
  double self_ns = 0;
  for (const CallRow& row : calls.by_method) {
    order.push_back(&row);
    count += static_cast<double>(row.second.count);
    self_ns += static_cast<double>(row.second.self_ns);
  }
  page.Paragraph("Calls: " + Count(count) + ", of " + Count(static_cast<double>(order.size())) +
                     " of the " + Counted(static_cast<double>(calls.traced_methods), "method") +
                     " traced",
                 Ink::kBold);
  const bool has_lengths = std::ranges::any_of(
      order, [](const CallRow* row) { return !row->second.lengths.Buckets().empty(); });
  const bool is_by_total = options.sort_by_total || has_lengths;
  std::ranges::stable_sort(order, {}, [&](const CallRow* row) {
    return -(is_by_total ? row->second.total_ns : row->second.self_ns);
  });

  std::vector<TableRow> rows = {
      {{"calls", "threw", "total", "self", "p50", "p90", "p99", "p99.9", "max"},
       "method",
       Ink::kBold}};
  if (!has_lengths) rows[0].figures = {"rank", "self", "accum", "count", "threw", "time", "total"};
  double accumulated = 0;
  for (const CallRow* const row : order) {
    const auto& [name, method] = *row;
    const double share = static_cast<double>(method.self_ns) / std::max(self_ns, 1.0);
    if (options.cutoff ? share < *options.cutoff : options.rows != 0 && rows.size() > options.rows)
      continue;
    const std::string called = Count(static_cast<double>(method.count));
    const std::string thrown = Count(static_cast<double>(method.thrown));
    TableRow line{{called, thrown, Nanoseconds(method.total_ns), Nanoseconds(method.self_ns)},
                  MethodTitle(calls, name, options.signatures)};
    for (const double part : {0.5, 0.9, 0.99, 0.999, 1.0})
      line.figures.push_back(Percentile(method, part));
    if (!has_lengths) {
      line.figures = {std::to_string(rows.size()),
                      Percent(share),
                      Percent(accumulated += share),
                      called,
                      thrown,
                      Nanoseconds(method.self_ns),
                      Nanoseconds(method.total_ns)};
    }
    rows.push_back(std::move(line));
  }
  if (!order.empty()) {
    page.Line("");
    WriteTable(rows, page);
  }
  if (const size_t rest = order.size() + 1 - rows.size(); rest > 0)
    page.Paragraph("And " + Counted(static_cast<double>(rest), "more method") + ".", Ink::kFaint);
  if (calls.taken_out_ns > 0) {
    page.Paragraph("Tracing cost " + Nanoseconds(calls.taken_out_ns) +
                       " a call, which is taken out of these times. It also keeps the JIT from "
                       "merging small methods, so theirs read high.",
                   Ink::kFaint);
  }
  WriteUntraced(calls, page);
  page.Line("");
}

void WriteCallsDiff(const Calls& before, const Calls& after, const Page& page) {
  constexpr size_t kMostMethods = 15;
  const MethodCalls none;
  const auto of = [&](const Calls& side, const std::string& name) -> const MethodCalls& {
    const auto found = side.by_method.find(name);
    return found == side.by_method.end() ? none : found->second;
  };
  Calls both = before;
  both.by_method.insert(after.by_method.begin(), after.by_method.end());
  std::vector<std::string> names;
  names.reserve(both.by_method.size());
  for (const auto& [name, calls] : both.by_method) names.push_back(name);
  std::ranges::stable_sort(names, {}, [&](const std::string& name) {
    return -std::abs(of(after, name).total_ns - of(before, name).total_ns);
  });
  names.resize(std::min(names.size(), kMostMethods));

  std::vector<TableRow> rows = {
      {{"", "calls", "threw", "total", "p50", "p99", "max"}, "method", Ink::kBold}};
  for (const std::string& name : names) {
    for (const Calls* const side : {&before, &after}) {
      const MethodCalls& method = of(*side, name);
      rows.push_back(
          {{side == &before ? "before" : "after", Count(static_cast<double>(method.count)),
            Count(static_cast<double>(method.thrown)), Nanoseconds(method.total_ns),
            Percentile(method, 0.5), Percentile(method, 0.99), Percentile(method, 1)},
           MethodTitle(both, name, false),
           side == &before ? Ink::kFaint : Ink::kPlain});
    }
  }
  WriteTable(rows, page);
  page.Line("");
}

}  // namespace candor
