#include "src/ringbuffer/doorbell.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

namespace candor {

void Doorbell::Ring() {
  if (rung_.exchange(1, std::memory_order_acq_rel) == 0) {
    syscall(SYS_futex, &rung_, FUTEX_WAKE_PRIVATE, 1);
  }
}

void Doorbell::Wait(std::chrono::nanoseconds timeout) {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(timeout);
  const timespec limit{seconds.count(), (timeout - seconds).count()};
  syscall(SYS_futex, &rung_, FUTEX_WAIT_PRIVATE, 0, &limit);
  rung_.exchange(0, std::memory_order_acq_rel);
}

}  // namespace candor
