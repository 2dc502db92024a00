#include "src/sources/io/blocked_call.h"

#include <poll.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "src/base/kernel_file.h"
#include "src/walker/memory.h"

namespace candor {

std::optional<int> DescriptorThatBlocks(pid_t tid) {
  constexpr std::array kCalls = {SYS_read,   SYS_readv,    SYS_pread64,  SYS_write,
                                 SYS_writev, SYS_pwrite64, SYS_recvfrom, SYS_recvmsg,
                                 SYS_sendto, SYS_sendmsg,  SYS_sendfile, SYS_connect,
                                 SYS_accept, SYS_fsync,    SYS_fdatasync};
#ifdef SYS_poll
  constexpr int kPoll = SYS_poll;
#else
  constexpr int kPoll = SYS_ppoll;
#endif
  // `7 0x7f3a1c 0x1 ...`, or `running`
  const std::string text = KernelFile("/proc/self/task/" + std::to_string(tid) + "/syscall");
  char* rest = nullptr;
  const long number = std::strtol(text.c_str(), &rest, 10);
  if (rest == text.c_str()) return std::nullopt;
  const uintptr_t first = std::strtoul(rest, &rest, 16);
  if (number == kPoll && std::strtoul(rest, nullptr, 16) == 1)
    return Memory().Read<int>(first + offsetof(pollfd, fd));
  return std::ranges::count(kCalls, number) > 0 ? std::optional(static_cast<int>(first))
                                                : std::nullopt;
}

}  // namespace candor
