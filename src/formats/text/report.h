#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/formats/sink.h"
#include "src/formats/view.h"
#include "src/profile/profile.h"

namespace candor {

struct ReportOptions {
  enum class By : uint8_t { kMethod, kLine, kThread, kSite, kClass, kLabel, kJvm };

  // For the rows of a table, the heaviest first and counted from zero.
  bool Shows(size_t row, double share) const {
    return cutoff ? share >= *cutoff : share > 0 && (rows == 0 || row < rows);
  }

  By by = By::kMethod;
  bool sort_by_total = false;
  size_t rows = 30;          // zero for all
  std::string callers_of{};  // `HashMap.put`; if set, its callers take the table's place
  std::vector<std::string> app_prefixes{};
  bool signatures = false;
  bool colour = false;
  int width = 0;  // of the terminal; zero never shortens a name
  bool with_ledger = true;
  bool names_jvms = true;  // under the title
  bool is_alone = false;   // no other event is reported, so it shows what explains its own
  bool is_last = true;     // of several events, after which comes what they share
  std::optional<double>
      cutoff{};                   // the least share that earns a row; if set, `rows` does not apply
  std::string label_key{};        // for kLabel; if empty, each key gets a table
  bool sites_by_thread = false;   // one trace in two threads is two sites
  std::string subject = "class";  // for kClass: what the event's row must call its subject
  bool keeps_libraries = false;   // their time is not charged to the code that called them
  View style{};                   // only its spelling of names counts
};

// Writes the heaviest rows. Throws std::runtime_error, having written nothing, if the event was not
// recorded, lacks the subject for kClass, the profile lacks the label for kLabel, or `callers_of`
// does not name exactly one method.
void WriteReport(const Profile& whole, Event event, const ReportOptions& options, const Sink& out);

// The `text` format: the methods and the sites of each recorded event.
void WriteText(const Profile& profile, const View& view, const Sink& out);

}  // namespace candor
