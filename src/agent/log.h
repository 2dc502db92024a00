#pragma once

#include <atomic>
#include <cstdio>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "src/options/options.h"

namespace spdlog {
class logger;
}

namespace candor {

// Candor's messages: one line each, on standard error or in a file, never on standard output.
// Thread-safe.
class Log {
 public:
  // Throws if the file cannot be opened. An empty path is standard error.
  Log(const std::string& path, LogLevel level);
  ~Log();

  // Drops the message if the log is a pipe or a terminal that has had no room for a second.
  const std::string& Path() const { return path_; }

  void Write(LogLevel level, std::string_view message) const noexcept;

  // Runs `action`, and logs what it throws: no exception may cross into the JVM.
  template <typename Action>
  bool Guard(Action&& action) const noexcept {
    try {
      action();
      return true;
    } catch (const std::exception& error) {
      Write(LogLevel::kError, error.what());
      return false;
    }
  }

 private:
  const std::string path_;
  bool AwaitRoom() const;

  std::unique_ptr<FILE, int (*)(FILE*)> own_file_{nullptr, std::fclose};
  std::unique_ptr<spdlog::logger> logger_;
  int descriptor_ = -1;
  mutable std::atomic<bool> stalled_{false};
};

}  // namespace candor
