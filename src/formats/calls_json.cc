#include "src/formats/calls_json.h"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "src/formats/durations_json.h"
#include "src/profile/checked.h"

namespace candor {
namespace {

int64_t CallFigure(const nlohmann::json& json, const char* name) {
  const nlohmann::json& figure = json.at(name);
  if (!figure.is_number_integer() || figure.get<int64_t>() < 0)
    throw std::runtime_error("the saved ledger's calls are damaged");
  return figure.get<int64_t>();
}

}  // namespace

nlohmann::ordered_json CallsJson(const Calls& calls) {
  using Json = nlohmann::ordered_json;
  Json methods = Json::array();
  for (const auto& [name, method] : calls.by_method) {
    Json& row = methods.emplace_back(Json{{"method", name},
                                          {"calls", method.count},
                                          {"thrown", method.thrown},
                                          {"total_ns", method.total_ns},
                                          {"self_ns", method.self_ns}});
    if (!method.lengths.Buckets().empty()) row.update(HistogramJson(method.lengths));
  }
  return {{"traced_methods", calls.traced_methods},
          {"taken_out_ns", calls.taken_out_ns},
          {"methods", std::move(methods)},
          {"untraced", calls.untraced}};
}

Calls ParseCalls(const nlohmann::json& json) {
  Calls calls;
  calls.traced_methods = CallFigure(json, "traced_methods");
  calls.taken_out_ns = CallFigure(json, "taken_out_ns");
  json.at("untraced").get_to(calls.untraced);
  for (const nlohmann::json& row : json.at("methods").get_ref<const nlohmann::json::array_t&>()) {
    calls.by_method[row.at("method").get<std::string>()].Add(
        {CallFigure(row, "calls"), CallFigure(row, "thrown"), CallFigure(row, "total_ns"),
         CallFigure(row, "self_ns"), row.contains("buckets") ? ParseHistogram(row) : Histogram()});
  }
  return calls;
}

}  // namespace candor
