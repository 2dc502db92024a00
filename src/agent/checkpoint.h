#pragma once

#include <optional>
#include <set>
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

  // For a file that grows by itself. The checkpoint is a second name for it, under which it
  // outlasts the next JVM's file; `state` is what the file lacks, if anything.
  void Link(const std::string& file, std::optional<Profile> state, Format format, const Log& log);
  void Remove();

 private:
  // Returns the name to write under, which no earlier JVM's checkpoint then has.
  std::string Prepare(const std::string& beside, const Log& log) const;
  void Save(Profile profile, const Output& output, const std::string& path,
            const std::string& beside);

  std::set<std::string> files_;
};

}  // namespace candor
