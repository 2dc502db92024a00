#include "src/formats/read/parse_ledger.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "src/formats/calls_json.h"
#include "src/formats/durations_json.h"
#include "src/formats/memory_json.h"
#include "src/formats/read/limits.h"
#include "src/profile/checked.h"

namespace candor {
namespace {

using Json = nlohmann::json;

constexpr const char* kDamaged = "the saved ledger is damaged";

int64_t Amount(const Json& json) {
  if (!json.is_number_integer() || json.get<int64_t>() < 0) throw std::runtime_error(kDamaged);
  return json.get<int64_t>();
}

EventLedger ParseEvent(const std::string& name, const Json& json) {
  const EventInfo* const info = FindEvent(name);
  if (info == nullptr) {
    throw std::runtime_error("this release does not know the event `" + name.substr(0, 40) + "`");
  }
  EventLedger entry{.event = info->event,
                    .engine = json.at("engine").get<std::string>(),
                    .interval = Amount(json.at("interval")),
                    .whole = Amount(json.at("whole")),
                    .dropped = Amount(json.at("dropped")),
                    .sampled_total = Amount(json.at("sampled_total")),
                    .is_event_unknown = json.value("is_event_unknown", false),
                    .own_type = json.value("own_type", ""),
                    .own_unit = json.value("own_unit", ""),
                    .has_counts = json.value("has_counts", true),
                    .peak_interval = Amount(json.value("peak_interval", Json(0)))};
  int64_t taken = CheckedSum(entry.whole, entry.dropped);
  for (const auto& [reason, samples] : json.at("incomplete").get_ref<const Json::object_t&>()) {
    entry.incomplete[reason] = Amount(samples);
    taken = CheckedSum(taken, Amount(samples));
  }
  // A meter is the difference of two readings, and may have run backwards.
  const Json& metered = json.at("metered_total");
  if (metered.is_number_integer()) entry.metered_total = metered.get<int64_t>();
  if (json.contains("durations"))
    entry.durations = ParseDurations(json.at("durations"), entry.sampled_total);
  if (json.contains("calls")) entry.calls = ParseCalls(json.at("calls"));
  if (json.contains("holdings")) entry.holdings = ParseHoldings(json.at("holdings"));
  return entry;
}

void ParseWarningCode(const Json& json, Warning& warning) {
  warning.code = json.at("code").get<std::string>();
  warning.subject = json.at("subject").get<std::string>();
  for (const auto& [name, number] : json.at("numbers").get_ref<const Json::object_t&>()) {
    if (number.is_number_integer()) warning.numbers[name] = number.get<int64_t>();
  }
}

}  // namespace

Ledger ParseLedger(std::string_view text) {
  kLedgerLimit.Check(text.size());
  try {
    const Json json = Json::parse(text);
    Ledger ledger;
    for (const auto& [name, entry] : json.at("events").get_ref<const Json::object_t&>()) {
      ledger.events.push_back(ParseEvent(name, entry));
    }
    ledger.duration_ns = Amount(json.at("duration_ns"));
    ledger.own_cpu_ns = Amount(json.at("own_cpu_ns"));
    ledger.own_memory_bytes = Amount(json.at("own_memory_bytes"));
    for (const Json& sentence : json.at("warnings")) {
      Warning& warning = ledger.warnings.emplace_back("", sentence.get<std::string>());
      if (json.contains("warning_codes"))
        ParseWarningCode(json.at("warning_codes").at(ledger.warnings.size() - 1), warning);
    }
    if (json.contains("vitals")) ledger.vitals = ParseVitals(json.at("vitals"));
    return ledger;
  } catch (const Json::exception&) {
    throw std::runtime_error(kDamaged);
  }
}

}  // namespace candor
