#pragma once

#include <algorithm>
#include <cstdint>
#include <protozero/pbf_writer.hpp>
#include <string_view>
#include <vector>

#include "src/profile/profile.h"

namespace candor::pprof {

// The values that other tools read of each sample, and their types. Collectors know a profile by
// these and by its period's type, so they are Go's.
class Columns {
 public:
  struct Type {
    std::string_view name;
    std::string_view unit;
  };

  // A heap profile has the columns of both a gauge and its origin. `entry` must outlive this.
  Columns(const Profile& profile, const EventLedger& entry, bool is_heap);

  bool Holds(Event event) const { return std::ranges::count(events_, event) > 0; }
  std::vector<Type> Types() const;
  Type PeriodType() const;
  int64_t Period() const { return period_; }

  // Adds the values, and in Candor's own fields whatever they do not give exactly.
  void Write(const Sample& sample, protozero::pbf_writer& message);

 private:
  int64_t InPeriods(int64_t weight);

  const EventLedger& entry_;
  const bool is_heap_;
  const std::vector<Event> events_;
  bool has_count_column_ = true;
  int64_t period_ = 0;
  uint64_t carried_ = 0;
};

}  // namespace candor::pprof
