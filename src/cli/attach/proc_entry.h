#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/descriptor.h"
#include "src/cli/attach/system.h"
#include "src/cli/attach/users.h"

namespace candor {

// /proc/PID/status at one moment. That of a process that has gone has the state X.
struct ProcStatus {
  std::string name;
  char state = 'X';
  pid_t process = 0;    // differs from the pid for a thread
  pid_t inner_pid = 0;  // zero before Linux 4.1
  Identity owner;       // effective
  int threads = 0;
  bool catches_quit = false;
  bool quit_is_pending = false;

  bool HasEnded() const { return state == 'X' || state == 'Z'; }
};

// An open /proc/PID. Once the process has gone everything fails, even if its pid is reused.
class ProcEntry {
 public:
  explicit ProcEntry(pid_t pid);

  pid_t Pid() const { return pid_; }
  const Identity& Owner() const { return owner_; }
  ProcStatus Status() const;
  bool IsAlive() const { return !Status().HasEnded(); }

  Descriptor Open(const std::string& name, int flags) const;
  std::optional<std::string> Read(const std::string& name) const;
  std::string Link(const std::string& name) const;

  // For `cmdline` and `environ`.
  std::vector<std::string> ReadList(const std::string& name) const;

  // The kernel keeps 15 letters of a name.
  bool HasThread(std::string_view name) const;
  bool ForkedWithoutExec() const;
  std::chrono::milliseconds Age() const;

  void SendQuit() const;

  // "process PID" and the rest.
  std::runtime_error Error(const std::string& rest) const;

 private:
  uint64_t StatField(size_t number) const;

  pid_t pid_;
  Descriptor folder_;
  Identity owner_;
};

}  // namespace candor
