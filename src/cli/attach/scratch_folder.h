#pragma once

#include <string>

#include "src/base/descriptor.h"
#include "src/cli/attach/proc_entry.h"
#include "src/cli/attach/root_folder.h"

namespace candor {

// A new private folder for a process to write a large file in. It goes, with what it holds, when
// this does.
class ScratchFolder {
 public:
  // Inside `preferred`, a folder of the caller's, if the process sees that one and may write there.
  // Otherwise in the roomiest of its /tmp, /var/tmp and working folder. Throws if none will do.
  ScratchFolder(const ProcEntry& process, const RootFolder& root, const std::string& preferred);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // As the process names it.
  std::string Path() const { return parent_.path + "/" + name_; }

  // For reading, with the rights of the process's user. Closed unless it is a plain file.
  Descriptor Open(const std::string& name) const;

 private:
  const Identity owner_;
  const std::string name_;
  RootFolder::Place parent_{Descriptor(), ""};
  Descriptor folder_;
};

}  // namespace candor
