#pragma once

#include <optional>
#include <string>

#include "src/base/descriptor.h"
#include "src/cli/attach/proc_entry.h"

namespace candor {

// The files as a process sees them, with the rights of its user. The kernel would resolve an
// absolute link under /proc/PID/root from our root; this resolves it from the process's.
class RootFolder {
 public:
  struct Place {
    Descriptor file;   // O_PATH; closed if there is none
    std::string path;  // absolute and free of links
  };

  explicit RootFolder(const ProcEntry& process);

  // A relative path starts in the process's working folder.
  Place Find(const std::string& path) const;

  // For reading. Closed unless it has that type, S_IFREG or S_IFDIR: never a pipe or a device.
  Descriptor Open(const std::string& path, mode_t type) const;
  std::optional<std::string> Read(const std::string& path) const;

  // The process's name for a path that /proc shows. They differ after chroot.
  std::string Inside(const std::string& shown) const;

 private:
  Identity owner_;
  Descriptor root_;
  std::string shown_root_;
  std::string working_folder_;
};

}  // namespace candor
