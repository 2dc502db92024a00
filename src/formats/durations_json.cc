#include "src/formats/durations_json.h"

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace candor {
namespace {

void RequireSound(bool holds) {
  if (!holds) throw std::runtime_error("the saved ledger's durations are damaged");
}

}  // namespace

Histogram ParseHistogram(const nlohmann::json& json) {
  // Sums of any number of these stay finite.
  constexpr double kMostThings = 1e30;
  const auto buckets = nlohmann::json::parse(json.at("buckets").get<std::string>());
  const nlohmann::json& max = json.at("max_ns");
  RequireSound(buckets.is_array() && !buckets.empty() && max.is_number_integer());
  Histogram histogram;
  for (const nlohmann::json& bucket : buckets) {
    RequireSound(bucket.at(0).is_number_integer());
    const auto least = bucket.at(0).get<int64_t>();
    const auto count = bucket.at(1).get<double>();
    RequireSound(count > 0 && count <= kMostThings);
    histogram.Add(&bucket == &buckets.back() ? max.get<int64_t>() : least, count);
    RequireSound(histogram.Buckets().back().least == least);
  }
  return histogram;
}

nlohmann::ordered_json HistogramJson(const Histogram& histogram) {
  nlohmann::ordered_json buckets = nlohmann::ordered_json::array();
  for (const auto& [least, count] : histogram.Buckets()) buckets.push_back({least, count});
  // As a string they take one line of an indented ledger, and not a thousand.
  return {{"max_ns", histogram.Max()}, {"buckets", buckets.dump()}};
}

nlohmann::ordered_json DurationsJson(const Durations& durations) {
  using Json = nlohmann::ordered_json;
  Json subjects = Json::array();
  for (const auto& [subject, histogram] : durations.by_subject)
    subjects.emplace_back(Json{{"subject", subject}}).update(HistogramJson(histogram));
  return {
      {"weight", durations.weight}, {"are_stated", durations.are_stated}, {"subjects", subjects}};
}

Durations ParseDurations(const nlohmann::json& json, int64_t sampled_total) {
  RequireSound(json.at("weight").is_number_integer());
  Durations durations{{}, json.at("weight").get<int64_t>(), json.at("are_stated").get<bool>()};
  RequireSound(durations.weight >= 0 && durations.weight <= sampled_total);
  for (const nlohmann::json& row : json.at("subjects").get_ref<const nlohmann::json::array_t&>())
    durations.Of(row.at("subject").get<std::string>()).Add(ParseHistogram(row));
  return durations;
}

}  // namespace candor
