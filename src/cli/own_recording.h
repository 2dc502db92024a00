#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/cli/target.h"

namespace candor {

// A one-off recording that this command starts and ends.
//
// In a local JVM it has a file in the JVM's /tmp, which the agent writes when it stops. That keeps
// the profile if the JVM exits or someone else stops it, and its name tells it from other
// recordings.
class OwnRecording {
 public:
  // The agent has a duration too, `longest` or that of the flags, in case this program is killed.
  OwnRecording(Target& target, const Arguments& arguments, const std::string& longest);
  ~OwnRecording();
  OwnRecording(const OwnRecording&) = delete;
  OwnRecording& operator=(const OwnRecording&) = delete;

  // Whether the path that `status` gives is that of such a recording.
  static bool IsItsFile(std::string_view path);

  // False too if the JVM has gone.
  bool IsRunning();

  // Stops it, unless something else has.
  Profile Finish();

 private:
  bool IsOurs(const Target::State& state) const;
  Profile ReadFiles() const;

  Target& target_;
  std::vector<std::string> names_;
};

}  // namespace candor
