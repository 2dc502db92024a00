#pragma once

#include <optional>
#include <string>

#include "src/analysis/explain/case.h"

namespace candor {

// What the diagnoses of leaks share.

// The rise of a series in a second, if it rose in each quarter of the recording and has kept that;
// else zero. What is set up once, or comes and goes, does not.
double SteadyRise(const Vitals::Series& points);

// When what grows reaches its limit.
struct Deadline {
  // The nearer, the more; any leak outweighs a busy thread, as it ends the program.
  double Impact() const;
  // Sets the impact, and says when `limit`, a phrase, is reached.
  void AddTo(Finding& finding, std::string_view limit) const;

  std::optional<double> seconds;
};
Deadline DeadlineOf(std::optional<int64_t> used, int64_t limit, double rise);

}  // namespace candor
