#pragma once

#include <string>
#include <vector>

#include "src/formats/sink.h"
#include "src/formats/view.h"
#include "src/profile/profile.h"

namespace candor {

struct ReportOptions {
  enum class By : uint8_t { kMethod, kLine, kThread };

  By by = By::kMethod;
  bool sort_by_total = false;
  size_t rows = 30;          // zero for all
  std::string callers_of{};  // `HashMap.put`; if set, its callers take the table's place
  std::vector<std::string> app_prefixes{};
  bool signatures = false;
  bool colour = false;
  int width = 0;  // of the terminal; zero never shortens a name
  bool with_ledger = true;
};

// Writes the hottest methods, lines or threads. Throws std::runtime_error, having written nothing,
// if the event was not recorded or `callers_of` does not name exactly one method.
void WriteReport(const Profile& profile, Event event, const ReportOptions& options,
                 const Sink& out);

// The `text` format: a report of each recorded event.
void WriteText(const Profile& profile, const View& view, const Sink& out);

}  // namespace candor
