#pragma once

#include <nlohmann/json.hpp>

#include "src/profile/holdings.h"
#include "src/profile/vitals.h"

namespace candor {

// The parts of the ledger's JSON on memory and its course. The parsers throw std::runtime_error or
// the library's own exceptions.

nlohmann::ordered_json VitalsJson(const Vitals& vitals);
Vitals ParseVitals(const nlohmann::json& json);

nlohmann::ordered_json HoldingsJson(const Holdings& holdings);
Holdings ParseHoldings(const nlohmann::json& json);

}  // namespace candor
