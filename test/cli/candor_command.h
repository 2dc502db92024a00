#pragma once

#include <string>
#include <vector>

#include "test/support/java.h"

namespace candor {

// The `candor` command as installed, in a folder with a space in its name.
std::string CandorPath();

// One run of it, to its end.
struct Candor {
  Candor(const Folder& folder, std::vector<std::string> arguments);

  int code;
  std::string out;
  std::string err;
};

// Puppet with no agent, once it has begun.
struct PlainJvm {
  explicit PlainJvm(int jdk, const std::vector<std::string>& flags = {});
  std::string Pid() const { return std::to_string(process.Pid()); }

  const Folder folder;
  Process process;
};

void AwaitRecording(const Folder& folder, const std::string& target);

std::vector<std::string> PuppetCommand(int jdk);

}  // namespace candor
