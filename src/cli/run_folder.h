#pragma once

#include <string>
#include <vector>

#include "src/base/descriptor.h"

namespace candor {

// The private folder in which the JVMs of one `candor run` keep their profiles.
class RunFolder {
 public:
  RunFolder();

  // The folder stays, empty, while it has users: a JVM that they start will look for it.
  ~RunFolder();
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  const std::string& Path() const { return path_; }

  // The pids of the processes that the command left running, such as Gradle's daemon.
  std::vector<std::string> Users() const;

  // Removes the folders of this user's earlier runs, once nothing uses them.
  static void RemoveAbandoned();

 private:
  const std::string path_;
  const Descriptor held_;
};

}  // namespace candor
