#pragma once

#include <string>

#include "src/analysis/explain/finding.h"
#include "src/formats/text/table.h"

namespace candor {

// `file` is where the profile is saved, in a format that `candor report` reads; it may be empty.

// The findings, and then what was checked.
void WriteExplanation(const Explanation& all, const std::string& file, const Page& page);
// The first few problems; nothing if there are none.
void WriteTopProblems(const Explanation& all, const std::string& file, const Page& page);

// What to type for the finding's proof, quoted for a shell.
std::string CommandFor(const Finding& finding, const std::string& file);

}  // namespace candor
