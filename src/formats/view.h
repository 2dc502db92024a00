#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/profile/profile.h"

namespace candor {

// What to show of a profile. It is chosen at output, so one recording can be shown in any of these.
struct View {
  bool threads = false;
  bool lines = false;
  bool signatures = false;
  bool kinds = false;
  bool total = false;              // time in nanoseconds, not in intervals
  std::optional<double> cutoff{};  // the least share that earns a row in a text table

  bool drops_packages = false;
  bool has_dots = false;  // between packages
  bool is_reversed = false;
  std::optional<int> rows{}, site_rows{};  // of text tables
  double least_width = 0;                  // of a frame that is drawn, as a share
  std::string title{};
  std::vector<std::string> include{}, exclude{};  // patterns of whole names

  bool operator==(const View&) const = default;
};

// A Java method or class, spelt as the view has it.
std::string Styled(std::string name, const View& view);

// What a view calls a frame, and a thread that stands as a frame. Neither is made safe.
std::string FrameText(const Profile& profile, const Frame& frame, const View& view);
std::string ThreadText(const Thread& thread, const View& view);

}  // namespace candor
