#pragma once

#include <string>

#include "src/base/descriptor.h"
#include "src/cli/attach/proc_entry.h"
#include "src/cli/attach/root_folder.h"

namespace candor {

// A library of the caller's, in a place from which a process can load it: where it is if that will
// do, and otherwise as a copy that is removed with this object.
class StagedLibrary {
 public:
  StagedLibrary(const ProcEntry& process, const RootFolder& root, const std::string& library);
  ~StagedLibrary();
  StagedLibrary(const StagedLibrary&) = delete;
  StagedLibrary& operator=(const StagedLibrary&) = delete;

  // As the process sees it.
  const std::string& Path() const { return path_; }

 private:
  // Returns why not, or nothing.
  std::string CopyTo(RootFolder::Place folder, const std::string& bytes);

  Identity owner_;
  std::string path_;
  Descriptor folder_of_copy_;
};

}  // namespace candor
