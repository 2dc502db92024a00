#pragma once

#include <dirent.h>
#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace candor {

// This process's threads as /proc shows them. It keeps its descriptor, so that it goes on working
// when the program has used up the rest.
class TaskList {
 public:
  struct Task {
    bool Blocks(int signal) const { return ((blocked_signals >> (signal - 1)) & 1) != 0; }
    bool IsRunnable() const { return state == 'R'; }

    std::string name;          // at most 15 bytes
    uint64_t blocked_signals;  // the lowest bit is for signal 1
    char state;                // as ps shows it
  };

  TaskList() : folder_(opendir("/proc/self/task"), closedir) {}

  bool IsOpen() const { return folder_ != nullptr; }

  // Much cheaper than Tids().
  size_t Count() const;
  std::vector<pid_t> Tids();

  static std::optional<Task> Describe(pid_t tid);

  // Also while it waits for a core, when its clock stands still.
  static bool IsRunnable(pid_t tid) noexcept;
  // Not while it waits for a disk.
  static bool IsAsleep(pid_t tid);

 private:
  std::unique_ptr<DIR, int (*)(DIR*)> folder_;
};

}  // namespace candor
