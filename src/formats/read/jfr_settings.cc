#include "src/formats/read/jfr_settings.h"

#include <algorithm>
#include <charconv>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/read/limits.h"

namespace candor {

void JfrSettings::Update(const JfrChunk& chunk) {
  // No setting that Candor needs is longer, and a file must not make it copy long ones about.
  constexpr size_t kMostBytes = 100;
  for (History* const history : std::exchange(changed_, {})) {
    *history = {{INT64_MIN, std::string(history->rbegin()->second)}};
  }
  chunk.ForEachEvent("jdk.ActiveSetting", [&](const JfrValue& event) {
    const JfrType* const type = chunk.Types().WithId(event["id"].Integer());
    if (type == nullptr) return;
    History& history = values_[{std::string(type->name.substr(0, kMostBytes)),
                                event["name"].Text().substr(0, kMostBytes)}];
    history[chunk.TimeOf(event["startTime"].Integer())] =
        event["value"].Text().substr(0, kMostBytes);
    changed_.push_back(&history);
    kTableLimit.Check(std::max(values_.size(), changed_.size()));
  });
}

std::string_view JfrSettings::Text(std::string_view event_type, std::string_view name,
                                   int64_t time_ns) const {
  const auto found = values_.find({std::string(event_type), std::string(name)});
  if (found == values_.end()) return {};
  const auto later = found->second.upper_bound(time_ns);
  return (later == found->second.begin() ? later : std::prev(later))->second;
}

std::optional<int64_t> JfrSettings::Amount(std::string_view event_type, std::string_view name,
                                           int64_t time_ns) const {
  constexpr int64_t kSecond = 1'000'000'000;
  constexpr std::pair<std::string_view, int64_t> kUnits[] = {
      {"", 1},        {"ns", 1},           {"us", 1'000},         {"ms", 1'000'000},
      {"s", kSecond}, {"m", 60 * kSecond}, {"h", 3'600 * kSecond}};
  const std::string_view text = Text(event_type, name, time_ns);
  int64_t number = 0;
  std::string_view unit(std::from_chars(text.begin(), text.end(), number).ptr, text.end());
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  for (const auto& [symbol, factor] : kUnits) {
    if (unit == symbol && number > 0) return CheckedProduct(number, factor);
  }
  return std::nullopt;
}

}  // namespace candor
