#include "src/profile/holdings.h"

#include <algorithm>

namespace candor {

double Holdings::GrowthOf(const Site& site) const {
  if (span_ns <= 0) return 0;
  // Objects of the last part may have met no collection at all.
  const auto parts = static_cast<ptrdiff_t>(HasProvedGrowth() ? examined_parts : kParts - 1);
  std::vector<int64_t> bytes(site.by_birth.begin(), site.by_birth.begin() + parts);
  std::ranges::sort(bytes);
  return static_cast<double>(bytes[(parts - 1) / 2]) * kParts * 1e9 / static_cast<double>(span_ns);
}

}  // namespace candor
