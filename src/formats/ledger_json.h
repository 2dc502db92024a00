#pragma once

#include <string>

#include "src/profile/ledger.h"

namespace candor {

// The ledger as one JSON object and a line end. docs/ledger.md lists the fields.
std::string LedgerJson(const Ledger& ledger);

}  // namespace candor
