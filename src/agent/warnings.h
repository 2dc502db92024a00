#pragma once

#include <mutex>
#include <vector>

#include "src/agent/log.h"
#include "src/profile/warning.h"

namespace candor {

// Those of one profile or sampler, each logged and kept once. Thread-safe.
class Warnings {
 public:
  explicit Warnings(const Log& log) : log_(log) {}

  void Add(const Warning& warning) {
    if (Keep(warning)) log_.Write(LogLevel::kWarning, warning.text);
  }

  // For one that has been logged. False if it is known already.
  bool Keep(const Warning& warning) {
    const std::lock_guard lock(mutex_);
    return AddOnce(warnings_, warning);
  }

  std::vector<Warning> All() const {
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
  std::vector<Warning> warnings_;
};

}  // namespace candor
