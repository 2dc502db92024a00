#pragma once

#include <string_view>
#include <vector>

#include "src/options/option_table.h"

namespace candor {

// `event=`, and an option for each row of the event table.
std::vector<OptionSpec> EventOptions();

// In the event's unit. Throws std::invalid_argument.
int64_t ParseIntervalOf(const EventInfo& info, std::string_view text);

// The one that `has_calls`.
const EventInfo& TracingEvent();

}  // namespace candor
