#include "src/signal/perf_event.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "src/base/seccomp.h"

namespace candor {
namespace {

// A page of bookkeeping and one of samples.
size_t BufferSize() { return 2 * sysconf(_SC_PAGESIZE); }

}  // namespace

// Doing without perf events costs less than a wrong guess about a filter.
int OpenPerfEvent(PerfCounter counter, pid_t tid, int64_t period, bool with_kernel_stacks) {
  if (TryOut({{SYS_perf_event_open, {0, 1, -1, -1, PERF_FLAG_FD_CLOEXEC}},
              {SYS_fcntl, {-1, F_SETOWN_EX}},
              {SYS_fcntl, {-1, F_SETSIG, SIGPROF}},
              {SYS_fcntl, {-1, F_SETFL, O_ASYNC}},
              {SYS_ioctl, {-1, PERF_EVENT_IOC_ENABLE}},
              {SYS_ioctl, {-1, PERF_EVENT_IOC_PERIOD}},
              {SYS_ioctl, {-1, PERF_EVENT_IOC_DISABLE}}}) != Verdict::kHarmless) {
    errno = EPERM;
    return -1;
  }
  perf_event_attr attributes{};
  attributes.size = sizeof(attributes);
  attributes.type = counter.type;
  attributes.config = counter.config;
  attributes.sample_period = period;
  attributes.disabled = 1;
  if (with_kernel_stacks) {
    attributes.sample_type = PERF_SAMPLE_CALLCHAIN;
    attributes.exclude_callchain_user = 1;
  }
  return static_cast<int>(
      syscall(SYS_perf_event_open, &attributes, tid, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

bool DirectSignals(int fd, pid_t tid, int signal) {
  const f_owner_ex owner{F_OWNER_TID, tid};
  // The thread may have ended and left its id to another process, which the signal would kill.
  return fcntl(fd, F_SETOWN_EX, &owner) == 0 && syscall(SYS_tgkill, getpid(), tid, 0) == 0 &&
         fcntl(fd, F_SETSIG, signal) == 0 && fcntl(fd, F_SETFL, O_ASYNC) == 0;
}

size_t MostPerfEvents() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::min<rlim_t>(limit.rlim_cur / 8, 4096);
}

perf_event_mmap_page* MapKernelStacks(int fd) {
  void* const start = mmap(nullptr, BufferSize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  return start == MAP_FAILED ? nullptr : static_cast<perf_event_mmap_page*>(start);
}

void UnmapKernelStacks(perf_event_mmap_page* buffer) { munmap(buffer, BufferSize()); }

}  // namespace candor
