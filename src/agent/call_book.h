#pragma once

#include <map>
#include <optional>
#include <utility>

#include "src/processor/query.h"
#include "src/profile/calls.h"

namespace candor {

// One recording's traced calls, for each of its taps. They are sums and not samples, so the
// processor never sees them.
class CallBook {
 public:
  void Add(const Calls& calls) {
    for (auto& [tap, sum] : taps_) sum.Add(calls);
  }

  void Open(TapId tap) { taps_.try_emplace(tap); }
  void Close(TapId tap) { taps_.erase(tap); }

  // Nothing for `last`: the sums have no times.
  std::optional<Calls> Read(const Query& query) {
    if (query.last) return std::nullopt;
    if (query.tap != kPeriodTap) return taps_[query.tap];
    read_period_.Add(std::exchange(taps_[kPeriodTap], {}));
    return read_period_;
  }

  // Forgets what the last Read of the period gave.
  void ConsumePeriod() { read_period_ = {}; }

 private:
  std::map<TapId, Calls> taps_{{kWholeTap, {}}};
  Calls read_period_;
};

}  // namespace candor
