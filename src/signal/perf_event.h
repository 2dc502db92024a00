#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include <cstddef>
#include <cstdint>

namespace candor {

// What a perf event counts, in perf_event_attr's terms.
struct PerfCounter {
  uint32_t type;
  uint64_t config;
};

// A disabled event that counts in the kernel too, or -1 with errno set.
int OpenPerfEvent(PerfCounter counter, pid_t tid, int64_t period, bool with_kernel_stacks = false);

// Has each period's end send the signal to that thread. False with errno set.
bool DirectSignals(int fd, pid_t tid, int signal);

// Each event takes a descriptor that the program may need.
size_t MostPerfEvents();

// Where the event's kernel stacks arrive; null if no more memory may be locked.
perf_event_mmap_page* MapKernelStacks(int fd);
void UnmapKernelStacks(perf_event_mmap_page* buffer);

}  // namespace candor
