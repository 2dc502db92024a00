#include "src/formats/read/pprof_values.h"

#include <algorithm>

#include "src/formats/pprof/schema.h"
#include "src/formats/read/parse_ledger.h"

namespace candor {
namespace {

// Collapsed stacks have at most nine decimals, and are written by moving the point.
bool IsDecimalScale(int64_t scale) {
  for (int64_t power = 1; power <= 1'000'000'000; power *= 10) {
    if (scale == power) return true;
  }
  return false;
}

}  // namespace

PprofValues::PprofValues(const PprofTables& tables)
    : tables_(tables), has_values_(tables.sample_types.size()) {
  if (tables.version != 0) {
    TakeOwn();
  } else {
    measures_ = MeasuresOfForeignPprof(tables);
  }
}

void PprofValues::TakeOwn() {
  const auto comment = std::ranges::find_if(tables_.comments, [&](int64_t index) {
    return tables_.String(index).starts_with(pprof::kLedgerComment);
  });
  if (comment == tables_.comments.end()) RefusePprof("the ledger is missing");
  own_ledger_ = ParseLedger(tables_.String(*comment).substr(pprof::kLedgerComment.size()));
  if (own_ledger_.events.size() != 1) RefusePprof("the ledger is not of one event");
  EventLedger& entry = own_ledger_.events[0];
  entry.is_bare = tables_.is_bare;
  if (entry.is_bare && !IsDecimalScale(entry.interval))
    RefusePprof("the scale is not a power of ten up to a billion");
  measures_ = {{entry, {{tables_.sample_types.size() - 1}}, {0}}};
}

std::span<Sample> PprofValues::SamplesOf(std::span<const int64_t> values) {
  const auto at = [&](size_t column) {
    if (values[column] < 0)
      throw std::runtime_error(
          "a value is negative, as in a difference of two profiles; give each one by itself");
    return values[column];
  };
  for (size_t i = 0; i < values.size(); ++i) has_values_[i] = has_values_[i] || values[i] != 0;
  samples_.clear();
  for (PprofMeasure& measure : measures_) {
    Sample& sample = samples_.emplace_back(Sample{measure.entry.event, 0, StackTree::kEmpty});
    for (const auto [column, factor] : measure.weights)
      sample.weight = CheckedSum(sample.weight, CheckedProduct(at(column), factor));
    for (const size_t column : measure.counts) sample.count = CheckedSum(sample.count, at(column));
    if (measure.entry.is_bare && measure.counts.empty()) sample.count = sample.weight;
    if (measure.objects) sample.objects = static_cast<double>(at(*measure.objects));
    // Many writers give a period because pprof has the field, and not because they sample by it.
    int64_t& period = measure.entry.interval;
    if (InfoOf(sample.event).unit == Unit::kTime && period > 0 && sample.weight % period != 0)
      period = 0;
  }
  return samples_;
}

EventLedger PprofValues::ForeignEntry(const PprofMeasure& measure,
                                      const ProfileBuilder& samples) const {
  EventLedger entry = measure.entry;
  entry.sampled_total = samples.TotalWeight(entry.event);
  if (entry.is_bare) return entry;
  entry.whole = samples.TotalCount(entry.event);
  entry.has_counts = entry.whole > 0 || (entry.sampled_total == 0 && !measure.counts.empty());
  if (entry.interval == 1) entry.interval = 0;
  if (entry.interval == 0 && entry.whole > 0)
    entry.interval = std::max<int64_t>(entry.sampled_total / entry.whole, 1);
  return entry;
}

void PprofValues::WarnOfColumnsLeftOut(Ledger& ledger) const {
  constexpr size_t kMostWarnings = 10;
  for (size_t i = 0; i < has_values_.size() && ledger.warnings.size() < kMostWarnings; ++i) {
    const auto uses = [&](const PprofMeasure& measure) { return measure.Uses(i); };
    if (!has_values_[i] || std::ranges::any_of(measures_, uses)) continue;
    const std::string_view name =
        tables_.StringIn(tables_.sample_types[i], pprof::ValueTypeField::kType);
    const std::string shown(name.substr(0, 40));
    ledger.warnings.emplace_back("left_out", "the file's `" + shown + "` values are left out",
                                 shown);
  }
}

Ledger PprofValues::LedgerOf(const ProfileBuilder& samples) const {
  if (tables_.version != 0) return own_ledger_;
  Ledger ledger;
  for (const PprofMeasure& measure : measures_) {
    EventLedger entry = ForeignEntry(measure, samples);
    // Some writers list every type that they know.
    if (entry.sampled_total > 0 || measure.is_default) ledger.events.push_back(std::move(entry));
  }
  if (ledger.events.empty()) ledger.events = {ForeignEntry(measures_[0], samples)};
  // Some give the time since 1970 for a duration.
  constexpr int64_t kTenYearsNs = int64_t{3653} * 86'400 * 1'000'000'000;
  if (tables_.duration_ns > 0 && tables_.duration_ns < kTenYearsNs)
    ledger.duration_ns = tables_.duration_ns;
  if (!ledger.events[0].is_bare) {
    const bool was_own = std::ranges::any_of(tables_.comments, [&](int64_t index) {
      return tables_.String(index).starts_with(pprof::kLedgerComment);
    });
    ledger.warnings.emplace_back(
        was_own ? "rewritten" : "other_tool",
        std::string(was_own ? "this profile was made for collectors, or rewritten by another tool"
                            : "another tool wrote this profile") +
            ", so nothing is known of samples that it lost or cut "
            "short");
  }
  WarnOfColumnsLeftOut(ledger);
  return ledger;
}

}  // namespace candor
