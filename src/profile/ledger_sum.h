#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "src/profile/ledger.h"

namespace candor {

// What a ledger is to those that it is added to.
enum class Relation : uint8_t {
  kNextPeriod,   // of the same JVM: its gauges replace theirs
  kOtherJvm,     // or not known to be the same: gauges add up
  kOtherEvents,  // of the same period, whose duration, cost and warnings it repeats
};

// Adds up ledgers, in time that is linear in their number. Throws std::runtime_error if their
// numbers measure different things, or a sum does not fit; it is then of no further use.
class LedgerSum {
 public:
  void Add(const Ledger& part, Relation relation);

  // Unless it is known already.
  void Warn(const Warning& warning) { AddWarning(warning, false); }

  Ledger Total() const;

  // The most warnings, or reasons of one event, that it holds.
  size_t Remarks() const;

 private:
  struct EventState {
    int64_t taken = 0;
    bool is_sum = false;
    bool has_other_jvm = false;
  };

  void AddEvent(const EventLedger& part, Relation relation);
  void AddWarning(const Warning& warning, bool counts);

  Ledger total_;
  std::array<EventState, kMostEvents> events_{};
  // What AddOnce compares, indexed.
  std::map<std::tuple<std::string, std::string, Warning::Numbers>, size_t> warning_places_;
  std::set<std::string> texts_, texts_without_code_;
};

// What brings a weight of `part` to the scale of `sum`. Bare intervals are powers of ten.
int64_t ScaleFactor(const EventLedger& part, const EventLedger& sum);

// Makes `engines` name those of `more` too, each once: `perf+timer`.
void JoinEngines(std::string& engines, const std::string& more);

}  // namespace candor
