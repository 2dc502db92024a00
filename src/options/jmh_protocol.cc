#include "src/options/jmh_protocol.h"

#include <algorithm>
#include <utility>

#include "src/options/asprof_options.h"
#include "src/options/option_table.h"
#include "src/options/text.h"

namespace candor {
namespace {

// JMH repeats all options with each output.
bool BearsOnDump(std::string_view name) {
  const auto spec = std::ranges::find(OptionTable(), name, &OptionSpec::name);
  return spec != OptionTable().end() && spec->last_scope == Scope::kDump && name != "event" &&
         name != "all" && FindEvent(name) == nullptr;
}

}  // namespace

std::string RequestForJmh(std::string_view command) {
  const auto [action, rest] = Cut(command, ",");
  if (action == "version") return "";
  if (action == "stop" || action == "status") return std::string(action);
  const bool starts = action == "start";
  std::vector<Warning> remarks;
  const std::vector<std::string> options =
      InOwnWords(starts || action == "dump" ? rest : command, Scope::kStart, remarks);
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(
        options, [&](const std::string& option) { return option.starts_with(start); });
  };
  bool has_event = has("event=");
  const bool counts_bytes = has("event=alloc") || has("event=nativemem") ||
                            (!has_event && (has("alloc") || has("nativemem")));
  // Each start is a new profile, which is how warm-up is left out.
  std::string request = starts ? "start oneoff" : "dump ";
  for (const std::string& option : options) {
    const auto [name, value] = Cut(option, "=");
    if (!starts && !BearsOnDump(name)) continue;
    const bool is_time = name == "lock" || name == "wall" || (name == "interval" && !counts_bytes);
    const bool is_bare =
        !value.empty() && value.find_first_not_of("0123456789") == std::string_view::npos;
    request += "," + option + (is_time && is_bare ? "ns" : "");
    if (FindEvent(name) != nullptr && !std::exchange(has_event, true))
      request.append(",event=").append(name);
  }
  return request;
}

}  // namespace candor
