#include "src/profile/ledger_sum.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "src/profile/checked.h"
#include "src/profile/doubts.h"

namespace candor {
namespace {

bool LacksDurations(const EventLedger& entry) {
  return entry.sampled_total > 0 && entry.durations.weight == 0;
}

// A new field of EventLedger is added up here. The caller has checked that the counts fit.
void AddAccount(EventLedger& sum, const EventLedger& part) {
  if (sum.is_bare != part.is_bare) {
    throw std::runtime_error(
        fmt::format("collapsed stacks have no unit, so they cannot be added to {} samples in {}; "
                    "convert both to collapsed first",
                    InfoOf(sum.event).name, NameOf(InfoOf(sum.event).unit)));
  }
  sum.Resemble(part);
  if (part.Taken() > 0) sum.holdings = sum.Taken() == 0 ? part.holdings : std::nullopt;
  const bool has_durations = !LacksDurations(sum) && !LacksDurations(part);
  JoinEngines(sum.engine, part.engine);
  sum.sampled_total = CheckedProduct(sum.sampled_total, ScaleFactor(sum, part));
  // Either way, the finer of the two.
  sum.interval =
      sum.is_bare ? std::max(sum.interval, part.interval) : std::min(sum.interval, part.interval);
  sum.sampled_total =
      CheckedSum(sum.sampled_total, CheckedProduct(part.sampled_total, ScaleFactor(part, sum)));
  if (has_durations) {
    sum.durations.Add(part.durations);
  } else {
    sum.durations = {};
  }
  if (sum.calls && part.calls) {
    sum.calls->Add(*part.calls);
  } else {
    sum.calls.reset();
  }
  sum.whole += part.whole;
  sum.dropped += part.dropped;
  for (const auto& [reason, samples] : part.incomplete) sum.incomplete[reason] += samples;
  if (sum.metered_total && part.metered_total) {
    sum.metered_total = CheckedSum(*sum.metered_total, *part.metered_total);
  } else {
    sum.metered_total.reset();
  }
}

}  // namespace

int64_t ScaleFactor(const EventLedger& part, const EventLedger& sum) {
  return part.is_bare ? std::max<int64_t>(sum.interval / std::max<int64_t>(part.interval, 1), 1)
                      : 1;
}

void JoinEngines(std::string& engines, const std::string& more) {
  constexpr size_t kLongestList = 200;  // only a damaged file names so many
  if (engines.size() > kLongestList || engines == more) return;
  std::set<std::string> names;
  std::istringstream list(engines + '+' + more);
  for (std::string name; std::getline(list, name, '+');) names.insert(name);
  names.erase("");
  if (names.size() > 1) names.erase("none");
  engines = fmt::format("{}", fmt::join(names, "+"));
}

void LedgerSum::Add(const Ledger& part, Relation relation) {
  const bool is_new_time = relation != Relation::kOtherEvents;
  for (const Warning& warning : part.warnings) AddWarning(warning, is_new_time);
  for (const EventLedger& entry : part.events) AddEvent(entry, relation);
  for (const auto time : {&Ledger::duration_ns, &Ledger::own_cpu_ns}) {
    total_.*time =
        is_new_time ? CheckedSum(total_.*time, part.*time) : std::max(total_.*time, part.*time);
  }
  total_.vitals.Add(part.vitals);
  total_.own_memory_bytes = std::max(total_.own_memory_bytes, part.own_memory_bytes);
}

void LedgerSum::AddEvent(const EventLedger& part, Relation relation) {
  const EventInfo& info = InfoOf(part.event);
  const bool is_period = relation == Relation::kNextPeriod;
  EventState& state = events_.at(static_cast<size_t>(part.event));
  state.taken = CheckedSum(state.taken, CheckedSum(part.whole, part.dropped));
  for (const auto& [reason, samples] : part.incomplete)
    state.taken = CheckedSum(state.taken, samples);
  const auto sum = std::ranges::find(total_.events, part.event, &EventLedger::event);
  if (sum == total_.events.end()) return total_.events.push_back(part);

  state.is_sum = true;
  state.has_other_jvm |= !is_period;
  if (!part.is_bare && sum->interval != part.interval) {
    Warn({"mixed_intervals",
          fmt::format("the {}{} samples were taken at different intervals; the shortest is given",
                      is_period ? "" : "merged ", info.name),
          info.name});
  }
  if (is_period && info.IsGauge()) *sum = WithoutSamples(std::move(*sum));
  AddAccount(*sum, part);
}

void LedgerSum::AddWarning(const Warning& warning, bool counts) {
  if (warning.code.empty()) {
    if (!texts_.insert(warning.text).second) return;
    texts_without_code_.insert(warning.text);
    return total_.warnings.push_back(warning);
  }
  const bool can_join = CanJoin(warning);
  if (!can_join && texts_without_code_.contains(warning.text)) return;
  const auto [place, is_new] = warning_places_.try_emplace(
      {warning.code, warning.subject, can_join ? Warning::Numbers() : warning.numbers},
      total_.warnings.size());
  if (is_new) {
    texts_.insert(warning.text);
    total_.warnings.push_back(warning);
  } else if (can_join && counts) {
    Join(total_.warnings[place->second], warning);
  }
}

// Periods add up to what one dump of them all would have said. One JVM's doubt outlasts a sum in
// which others outweigh it, as its samples can be looked at alone.
Ledger LedgerSum::Total() const {
  Ledger total = total_;
  total.warnings.clear();
  for (Warning warning : total_.warnings) {
    const EventInfo* const info = CanJoin(warning) ? FindEvent(warning.subject) : nullptr;
    const EventState state = info ? events_.at(static_cast<size_t>(info->event)) : EventState();
    if (!state.is_sum || Restate(warning, *total.Find(info->event)) || state.has_other_jvm)
      total.warnings.push_back(std::move(warning));
  }
  return total;
}

size_t LedgerSum::Remarks() const {
  size_t most = total_.warnings.size();
  for (const EventLedger& entry : total_.events) most = std::max(most, entry.incomplete.size());
  return most;
}

}  // namespace candor
