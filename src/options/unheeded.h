#pragma once

#include <string>
#include <vector>

#include "src/options/option_table.h"

namespace candor {

// A sentence for each option that was given and can have no effect. The draft must be settled.
std::vector<Warning> UnheededOptions(const OptionDraft& draft, Scope scope);

}  // namespace candor
