#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "src/formats/read/jfr_exact.h"
#include "src/profile/ledger_sum.h"

namespace candor {

// What is alive is a state: of one recording's chunks the last that has it counts, and those of
// recordings that were joined, as by `cat`, add up. A file that begins when another ended is the
// next period of the same recording.
class JfrLiveObjects {
 public:
  // For each chunk in turn. Its ledger keeps each gauge, with nothing in it.
  void TakeFrom(ExactChunk& chunk);

  void AddTo(BoundedBuilder& builder, LedgerSum& ledger) const;

 private:
  struct State {
    EventLedger account;
    std::vector<Sample> samples{};
    int64_t recorded_since_ns = 0;
  };
  using Recording = std::map<Event, State>;  // by gauge

  std::vector<Recording> recordings_;
  size_t current_ = 0;
  int64_t current_end_ns_ = 0;
  std::map<int64_t, size_t> others_by_end_;
};

}  // namespace candor
