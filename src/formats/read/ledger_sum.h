#pragma once

#include <array>
#include <set>
#include <string>

#include "src/profile/ledger.h"

namespace candor {

// Adds up the ledgers of a recording's periods, in time that is linear in their number. Throws
// std::runtime_error if a sum does not fit.
class LedgerSum {
 public:
  void Add(const Ledger& period);

  // Each warning is kept once.
  void Warn(const std::string& warning);

  const Ledger& Total() const { return total_; }

 private:
  void AddEvent(const EventLedger& entry);

  Ledger total_;
  std::set<std::string> warnings_;
  std::array<std::set<std::string>, kMostEvents> engines_;
  std::array<int64_t, kMostEvents> taken_{};
};

}  // namespace candor
