#include "src/sources/trace/owner_lock.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "src/base/seccomp.h"

namespace candor {
namespace {

// A filter can arrive later, or be on one thread only.
bool Membarrier(int command) {
  return TryOut({{SYS_membarrier, {command, -1}}}) == Verdict::kHarmless &&
         syscall(SYS_membarrier, command, 0) == 0;
}

}  // namespace

void OwnerLock::Prepare() {
  has_kernel_barrier = Membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

void OwnerLock::Barrier() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (!has_kernel_barrier || Membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) return;
  // By the next tick every core has taken an interrupt, which is a barrier too.
  has_kernel_barrier = false;
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

}  // namespace candor
