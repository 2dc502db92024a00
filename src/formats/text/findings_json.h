#pragma once

#include <string>

#include "src/analysis/explain/finding.h"

namespace candor {

// As docs/explain.md has it. `file` is where the profile is saved; it may be empty.
std::string ExplanationJson(const Explanation& all, const std::string& file);

}  // namespace candor
