#include "src/formats/text/findings_json.h"

#include <nlohmann/json.hpp>

#include "src/formats/text/findings_text.h"

namespace candor {

std::string ExplanationJson(const Explanation& all, const std::string& file) {
  using Json = nlohmann::ordered_json;
  Json findings = Json::array();
  for (const Finding& finding : all.findings) {
    findings.push_back(
        {{"code", finding.code},
         {"severity", finding.is_problem ? "problem" : "note"},
         {"title", finding.title},
         {"impact", finding.impact},
         {"also", finding.also},
         {"evidence",
          {{"text", finding.evidence}, {"figures", finding.figures}, {"stacks", finding.stacks}}},
         {"advice", finding.advice},
         {"command", CommandFor(finding, file.empty() ? "FILE" : file)}});
  }
  Json unchecked = Json::array();
  for (const auto& [check, lack] : all.unchecked)
    unchecked.push_back({{"check", check}, {"lacks", lack}});
  const Json json = {{"findings", std::move(findings)},
                     {"checked", all.checked},
                     {"unchecked", std::move(unchecked)}};
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace candor
