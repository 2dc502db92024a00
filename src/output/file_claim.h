#pragma once

#include <string>

#include "src/base/descriptor.h"

namespace candor {

// Tells other JVMs that this one is recording to a file, for as long as it lives.
//
// It is a lock on one byte of the file's folder, chosen by the file's name. So it leaves nothing on
// the disk, ends with the process, and is seen from other containers that mount the folder.
class FileClaim {
 public:
  explicit FileClaim(std::string path);

  const std::string& Path() const { return path_; }

  // Whether someone else had a claim to it. Two that claim at the same moment can both yield.
  bool IsContested() const { return is_contested_; }

 private:
  std::string path_;
  Descriptor folder_;
  bool is_contested_ = false;
};

}  // namespace candor
