#pragma once

#include <string>
#include <vector>

#include "src/agent/log.h"
#include "src/output/output.h"

namespace candor {

// The files that stand in for a profile until it is written, and stay if the JVM dies first.
class Checkpoint {
 public:
  // Every file that this can write or replace for a profile at that path.
  static std::vector<std::string> FilesBeside(const std::string& path, Format format,
                                              const std::vector<Event>& events);

  void Write(Profile profile, const Output& output, const std::string& beside, const Log& log);
  void Remove();

 private:
  std::vector<std::string> files_;
};

}  // namespace candor
