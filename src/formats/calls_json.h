#pragma once

#include <nlohmann/json_fwd.hpp>

#include "src/profile/calls.h"

// Traced calls as the ledger's JSON holds them; docs/tracing.md has the fields.
namespace candor {

nlohmann::ordered_json CallsJson(const Calls& calls);

// Throws std::runtime_error or the JSON library's exception if they are damaged.
Calls ParseCalls(const nlohmann::json& json);

}  // namespace candor
