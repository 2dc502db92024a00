#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "src/options/options.h"

namespace candor {

// Options half read. What depends on more than one option waits here, so that order does not
// matter.
struct OptionDraft {
  bool HasValueFor(std::string_view name) const {
    return given.contains(name) && !given.at(name).empty();
  }

  Options options;
  std::map<std::string_view, std::string> given{};  // values, by the table's name
  bool wants_all_events = false;
  std::vector<Event> chosen_events{};  // `event=` replaces the list
  std::vector<Event> added_events{};
  std::optional<std::chrono::nanoseconds> interval_min{};
  std::optional<std::chrono::nanoseconds> interval_max{};
  std::vector<std::string> only_threads{};        // replace the list
  std::vector<TracePattern> traces{};             // so do these
  std::vector<std::string> include{}, exclude{};  // and these
  std::vector<Warning> remarks{};                 // on what was translated
  bool is_interval_used = true;
  bool wants_binary_dump = false;
};

struct OptionSpec {
  std::string_view name;
  std::string_view aliases;  // separated by spaces
  std::string_view value;    // as help shows it, with its `=`
  std::string_view meaning;
  Scope last_scope;
  std::function<void(OptionDraft&, std::string_view value)> apply;  // throws std::invalid_argument
};

// The one list that the parser, `help` and the docs' test read.
std::span<const OptionSpec> OptionTable();

}  // namespace candor
