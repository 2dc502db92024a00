#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "src/formats/read/pprof_tables.h"
#include "src/profile/ledger.h"

namespace candor {

// One event of a pprof file, and the columns that hold it.
struct PprofMeasure {
  struct Weight {
    size_t column;
    int64_t factor = 1;  // to nanoseconds or bytes
  };

  bool Uses(size_t column) const;

  EventLedger entry;  // without its totals; the interval is the file's period, if that fits
  std::vector<Weight> weights{};  // these and the counts add up
  std::vector<size_t> counts{};
  std::optional<size_t> objects{};
  bool is_default = false;  // the file asks to be opened on it
};

// What the sample types of another tool's file hold, the default first. If they hold none of
// Candor's events, the result is the default column alone, as bare numbers.
std::vector<PprofMeasure> MeasuresOfForeignPprof(const PprofTables& tables);

}  // namespace candor
