#include "src/formats/ledger_json.h"

#include <nlohmann/json.hpp>

#include "src/formats/calls_json.h"
#include "src/formats/durations_json.h"
#include "src/formats/memory_json.h"

namespace candor {

std::string LedgerJson(const Ledger& ledger) {
  using Json = nlohmann::ordered_json;
  Json events = Json::object();
  for (const EventLedger& entry : ledger.events) {
    const EventInfo& info = InfoOf(entry.event);
    Json& fields = events[std::string(info.name)] = {
        {"engine", entry.engine},
        {"unit", NameOf(info.unit)},
        {"interval", entry.interval},
        {"taken", entry.Taken()},
        {"whole", entry.whole},
        {"incomplete", entry.incomplete},
        {"dropped", entry.dropped},
        {"sampled_total", entry.sampled_total},
        {"metered_total", entry.metered_total ? Json(*entry.metered_total) : Json()},
    };
    if (entry.peak_interval > 0) fields["peak_interval"] = entry.peak_interval;
    if (entry.durations != Durations()) fields["durations"] = DurationsJson(entry.durations);
    if (entry.calls) fields["calls"] = CallsJson(*entry.calls);
    if (entry.holdings) fields["holdings"] = HoldingsJson(*entry.holdings);
    if (!entry.has_counts) fields["has_counts"] = false;
    if (entry.is_event_unknown) fields["is_event_unknown"] = true;
    if (!entry.own_type.empty()) {
      fields["own_type"] = entry.own_type;
      fields["own_unit"] = entry.own_unit;
    }
  }
  Json json = {
      {"duration_ns", ledger.duration_ns},      {"events", events},
      {"own_cpu_ns", ledger.own_cpu_ns},        {"own_memory_bytes", ledger.own_memory_bytes},
      {"warnings", Sentences(ledger.warnings)},
  };
  if (ledger.vitals != Vitals()) json["vitals"] = VitalsJson(ledger.vitals);
  if (HasCodes(ledger.warnings)) {
    for (const Warning& warning : ledger.warnings) {
      json["warning_codes"].push_back(
          {{"code", warning.code}, {"subject", warning.subject}, {"numbers", warning.numbers}});
    }
  }
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace candor
