#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "src/formats/read/pprof_tables.h"
#include "src/profile/edit/profile_builder.h"

namespace candor {

// What the values of a pprof file's samples mean. Candor's own files say; for another tool's,
// the sample types decide.
class PprofValues {
 public:
  explicit PprofValues(const PprofTables& tables);

  // Sets the event, count, weight and objects.
  void Fill(std::span<const int64_t> values, Sample& sample) const;

  Ledger LedgerOf(const ProfileBuilder& samples) const;

 private:
  void TakeOwn(const PprofTables& tables);
  void TakeForeign(const PprofTables& tables);

  Ledger ledger_;  // of one event
  bool is_own_;
  size_t weight_column_ = 0;
  int64_t weight_factor_ = 1;
  std::optional<size_t> count_column_;
  std::optional<size_t> objects_column_;
};

}  // namespace candor
