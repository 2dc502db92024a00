#pragma once

#include <nlohmann/json_fwd.hpp>

#include "src/profile/durations.h"

// Durations as the ledger's JSON holds them; docs/formats.md has the fields.
namespace candor {

nlohmann::ordered_json DurationsJson(const Durations& durations);

// Throws std::runtime_error or the JSON library's exception if they are damaged, or weigh more than
// their event.
Durations ParseDurations(const nlohmann::json& json, int64_t sampled_total);

// The fields `max_ns` and `buckets`.
nlohmann::ordered_json HistogramJson(const Histogram& histogram);
Histogram ParseHistogram(const nlohmann::json& json);

}  // namespace candor
