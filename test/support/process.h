#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "test/support/folder.h"

namespace candor {

struct Confinement {
  std::map<int, rlim_t> limits{};
  std::vector<int> denied_system_calls{};  // they fail with EPERM, as in a container
  std::vector<int> punished_system_calls{};
  uint32_t punishment = 0;  // a SECCOMP_RET_ action; by default the thread is killed
  std::vector<int> ignored_signals{};
};

// A child process, killed with this object. Each wait throws after 90 s.
class Process {
 public:
  Process(const std::vector<std::string>& command, const std::string& folder,
          const Confinement& confinement = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t Pid() const { return pid_; }
  std::string Out() const { return ReadFile(streams_ / "out"); }
  std::string Err() const { return ReadFile(streams_ / "err"); }

  void Type(const std::string& line) const;

  // Until its output, of either kind, holds `text` that many times.
  void AwaitOutput(const std::string& text, int times = 1) const;

  // Ends its input first. Returns the exit code, or 128 plus the signal.
  int Wait();

 private:
  Folder streams_;
  int input_ = -1;
  pid_t pid_ = 0;
};

int CountOf(const std::string& part, const std::string& text);

}  // namespace candor
