#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace candor {

// Wakes one sleeping thread from anywhere, a signal handler included. A ring that nobody waits for
// is remembered, so none is lost.
class Doorbell {
 public:
  // Async-signal-safe. Makes a system call only for the first ring after a Wait.
  void Ring();

  // Returns at a ring, at the timeout, or early for no reason. One thread only.
  void Wait(std::chrono::nanoseconds timeout);

 private:
  std::atomic<uint32_t> rung_{0};
};

}  // namespace candor
