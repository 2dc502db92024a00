#include "src/formats/memory_json.h"

#include <stdexcept>

namespace candor {
namespace {

// Small enough to add up and subtract unchecked.
int64_t MemoryFigure(const nlohmann::json& json, int64_t least = 0, int64_t most = INT64_MAX >> 8) {
  if (!json.is_number_integer() || json.get<int64_t>() < least || json.get<int64_t>() > most)
    throw std::runtime_error("the saved ledger's figures on memory are damaged");
  return json.get<int64_t>();
}

}  // namespace

nlohmann::ordered_json VitalsJson(const Vitals& vitals) {
  nlohmann::ordered_json series = nlohmann::ordered_json::object();
  for (const auto& [name, points] : vitals.series) {
    for (const auto& [time_ns, value] : points) series[name].push_back({time_ns, value});
  }
  return {{"jvm_start_ns", vitals.jvm_start_ns}, {"series", std::move(series)}};
}

Vitals ParseVitals(const nlohmann::json& json) {
  Vitals vitals{MemoryFigure(json.at("jvm_start_ns"), Vitals::kSeveralJvms, INT64_MAX)};
  for (const auto& [name, points] : json.at("series").get_ref<const nlohmann::json::object_t&>()) {
    for (const nlohmann::json& point : points) {
      vitals.Note(name, {MemoryFigure(point.at(0), 0, INT64_MAX),
                         MemoryFigure(point.at(1), INT64_MIN >> 8)});
    }
  }
  return vitals;
}

nlohmann::ordered_json HoldingsJson(const Holdings& holdings) {
  using Json = nlohmann::ordered_json;
  Json sites = Json::array();
  for (const Holdings::Site& site : holdings.sites) {
    sites.push_back({{"class", site.subject},
                     {"place", site.place},
                     {"proved", site.proved},
                     {"unexamined", site.unexamined},
                     {"samples", site.samples},
                     {"by_birth", site.by_birth},
                     {"holder", site.holder}});
  }
  Json json = {{"span_ns", holdings.span_ns},
               {"examined_parts", holdings.examined_parts},
               {"sites", std::move(sites)}};
  if (holdings.walk)
    json["walk"] = {{"pause_ns", holdings.walk->pause_ns},
                    {"complete", holdings.walk->is_complete}};
  return json;
}

Holdings ParseHoldings(const nlohmann::json& json) {
  Holdings holdings{.span_ns = MemoryFigure(json.at("span_ns")),
                    .examined_parts = static_cast<size_t>(
                        MemoryFigure(json.at("examined_parts"), 0, Holdings::kParts))};
  for (const nlohmann::json& row : json.at("sites")) {
    if (holdings.sites.size() == Holdings::kMostSites) break;
    Holdings::Site& site = holdings.sites.emplace_back(
        Holdings::Site{row.at("class").get<std::string>(), row.at("place").get<std::string>(),
                       MemoryFigure(row.at("proved")), MemoryFigure(row.at("unexamined")),
                       MemoryFigure(row.at("samples"))});
    for (size_t part = 0; part < Holdings::kParts; ++part)
      site.by_birth.at(part) = MemoryFigure(row.at("by_birth").at(part));
    site.holder = row.at("holder").get<std::string>();
  }
  if (json.contains("walk")) {
    holdings.walk = {MemoryFigure(json.at("walk").at("pause_ns")),
                     json.at("walk").at("complete").get<bool>()};
  }
  return holdings;
}

}  // namespace candor
