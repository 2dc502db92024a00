#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "src/profile/durations.h"

// Durations as the ledger's JSON holds them; docs/formats.md has the fields.
namespace candor {

nlohmann::ordered_json DurationsJson(const Durations& durations);
std::string DurationsText(const Durations& durations);

// Throws std::runtime_error or the JSON library's exception if they are damaged, or weigh more than
// their event.
Durations ParseDurations(const nlohmann::json& json, int64_t sampled_total);

// Throws only std::runtime_error.
Durations ParseDurationsText(std::string_view text, int64_t sampled_total);

}  // namespace candor
