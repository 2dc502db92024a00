#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/read/pprof_measures.h"
#include "src/formats/read/pprof_tables.h"

namespace candor {

// What the values of a pprof file's samples mean. Candor's own files say; for another tool's,
// the sample types decide.
class PprofValues {
 public:
  explicit PprofValues(const PprofTables& tables);

  // One for each of the file's events, with its count, weight and objects. Valid until the next
  // call.
  std::span<Sample> SamplesOf(std::span<const int64_t> values);

  Ledger LedgerOf(const ProfileBuilder& samples) const;

 private:
  void TakeOwn();
  EventLedger ForeignEntry(const PprofMeasure& measure, const ProfileBuilder& samples) const;
  void WarnOfColumnsLeftOut(Ledger& ledger) const;

  const PprofTables& tables_;
  Ledger own_ledger_;
  std::vector<PprofMeasure> measures_;
  std::vector<Sample> samples_;
  std::vector<bool> has_values_;  // by column
};

}  // namespace candor
