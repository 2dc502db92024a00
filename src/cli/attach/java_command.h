#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/cli/attach/proc_entry.h"
#include "src/cli/attach/root_folder.h"

namespace candor {

// What the `java` launcher and HotSpot make of a command line, the environment and option files.
struct JavaCommand {
  std::vector<std::string> options;  // later ones override earlier ones
  std::string main;
  std::string arguments;
  std::string unread_file;  // one that held options and cannot be read now

  // For a flag that is off by default.
  bool TurnsOn(const std::string& flag) const;
};

using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

JavaCommand ParseJavaCommand(const std::vector<std::string>& words,
                             const std::vector<std::string>& environment, const FileReader& read);

// Nothing unless the process runs `java`: other launchers pass options that cannot be seen.
std::optional<JavaCommand> ReadJavaCommand(const ProcEntry& process, const RootFolder& root);

}  // namespace candor
