#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <span>

#include "src/walker/walk.h"

namespace candor {

// Asks one thread's handler to walk its stack into the asker's room.
struct StackRequest {
  pid_t tid = 0;
  std::span<RawFrame> frames;
  Walk walk;
  uint32_t labels = 0;
  std::atomic<bool> is_answered{false};
};

}  // namespace candor
