#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "src/cli/attach/mappings.h"
#include "src/cli/attach/root_folder.h"

namespace candor {

// From the counters that HotSpot publishes in /tmp/hsperfdata_USER/PID.
struct PerfData {
  bool started = false;  // until then the rest may be missing
  bool can_attach = false;
  std::string command;  // the main class or jar, and its arguments
  std::string version;
};

// Any bytes are safe.
PerfData ParsePerfData(std::string_view bytes);

// Nothing if the JVM publishes none, or the file has been removed.
std::optional<PerfData> ReadPerfData(const RootFolder& root, const Mappings& mappings);

}  // namespace candor
