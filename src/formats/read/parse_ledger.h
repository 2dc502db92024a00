#pragma once

#include <string_view>

#include "src/profile/ledger.h"

namespace candor {

// The inverse of LedgerJson. Throws std::runtime_error unless every figure is there and in range.
Ledger ParseLedger(std::string_view json);

}  // namespace candor
