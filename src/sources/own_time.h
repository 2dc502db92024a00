#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <utility>

#include "src/base/clock.h"
#include "src/sources/callback_timer.h"

namespace candor {

// Runs Candor's code on a thread of the JVM's: counts its CPU time as ours, and lets no exception
// out. Thread-safe.
class OwnTime {
 public:
  explicit OwnTime(std::function<void(const std::exception&)> complain)
      : complain_(std::move(complain)) {}

  template <typename Action>
  void Run(Action&& action) noexcept {
    const int64_t start_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
    Guard(action);
    total_ns_ += ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - start_ns;
  }

  // The same for a thread that may hold a lock of the program's.
  template <typename Action>
  void RunBriefly(Action&& action) noexcept {
    total_ns_ += timer_.Time([&] { Guard(action); });
  }

  // For a thread whose time is counted as a whole.
  template <typename Action>
  void Guard(Action&& action) noexcept {
    try {
      action();
    } catch (const std::exception& error) {
      complain_(error);
    }
  }

  int64_t TotalNs() const { return total_ns_; }

 private:
  const std::function<void(const std::exception&)> complain_;
  CallbackTimer timer_;
  std::atomic<int64_t> total_ns_{0};
};

}  // namespace candor
