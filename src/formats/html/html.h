#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/formats/sink.h"
#include "src/formats/view.h"
#include "src/profile/profile.h"

// Pages that need nothing but a browser. Both writers stream: they hold one small buffer, and for a
// timeline a sum for each sample. docs/page.md says what the pages do.
namespace candor {

struct PageSetting {
  std::vector<std::string> app_prefixes{};
  bool is_live = false;  // it has links to what else the agent serves
};

// Writes the findings and every recorded event. `view` gives the settings that the page opens with.
void WriteHtml(const Profile& profile, const View& view, std::string_view title, const Sink& out,
               const PageSetting& setting = {});

struct DiffPage {
  const Profile& before;
  const Profile& after;
  Event event;
  double scale;                      // times before's weights makes them comparable with after's
  std::vector<std::string> changed;  // names of the functions whose change is beyond noise
  std::string summary;               // plain text, shown line by line
  double operations = 0;             // done after, if every amount is to be given for one of them
};

// Writes a differential flame graph, in which only `changed` has strong colours.
void WriteDiffHtml(const DiffPage& diff, std::string_view title, const Sink& out);

}  // namespace candor
