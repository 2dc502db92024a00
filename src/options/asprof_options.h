#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/options/options.h"

// async-profiler's spellings. They are translated here, and reach no further.
namespace candor {

// Splits a list of options, and puts Candor's own in the place of async-profiler's. One that has no
// effect here leaves a remark. Throws std::invalid_argument, saying what to type, for one that
// Candor has nothing for.
std::vector<std::string> InOwnWords(std::string_view list, Scope scope,
                                    std::vector<Warning>& remarks);

// Whether the name is async-profiler's alone, and whether its flag is then followed by a value.
bool IsAsprofOption(std::string_view name);
bool AsprofOptionTakesValue(std::string_view name);

}  // namespace candor
