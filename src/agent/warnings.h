#pragma once

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include "src/agent/log.h"

namespace candor {

// Those of one profile or sampler, each logged and kept once. Thread-safe.
class Warnings {
 public:
  explicit Warnings(const Log& log) : log_(log) {}

  void Add(const std::string& warning) {
    if (Keep(warning)) log_.Write(LogLevel::kWarning, warning);
  }

  // For one that has been logged. False if it is known already.
  bool Keep(const std::string& warning) {
    const std::lock_guard lock(mutex_);
    if (std::ranges::count(warnings_, warning) > 0) return false;
    warnings_.push_back(warning);
    return true;
  }

  std::vector<std::string> All() const {
    const std::lock_guard lock(mutex_);
    return warnings_;
  }

  void Clear() {
    const std::lock_guard lock(mutex_);
    warnings_.clear();
  }

 private:
  const Log& log_;
  mutable std::mutex mutex_;
  std::vector<std::string> warnings_;
};

}  // namespace candor
