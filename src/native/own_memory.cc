#include "src/native/own_memory.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

namespace candor {
namespace {

// Here and below, `syscall` keeps ASan from objecting to memory that may have been freed.
bool ReadDirectly(uint64_t at, void* into, size_t size) {
  const iovec local{into, size};
  const iovec remote{reinterpret_cast<void*>(at), size};
  return syscall(SYS_process_vm_readv, getpid(), &local, 1, &remote, 1, 0) ==
         static_cast<ssize_t>(size);
}

// A seccomp filter may answer a system call that it does not expect by ending the process.
bool CanReadDirectly() {
  int word = 0;
  return prctl(PR_GET_SECCOMP, 0, 0, 0, 0) == 0 &&
         ReadDirectly(reinterpret_cast<uintptr_t>(&word), &word, sizeof word);
}

}  // namespace

OwnMemory::OwnMemory() : reads_directly_(CanReadDirectly()) {
  if (!reads_directly_ && pipe2(pipe_.data(), O_CLOEXEC | O_NONBLOCK) != 0) pipe_ = {-1, -1};
}

OwnMemory::~OwnMemory() {
  for (const int end : pipe_) {
    if (end >= 0) close(end);
  }
}

bool OwnMemory::Read(uint64_t at, void* into, size_t size) const {
  return reads_directly_ ? ReadDirectly(at, into, size)
                         : ReadThroughPipe(at, static_cast<char*>(into), size);
}

bool OwnMemory::ReadThroughPipe(uint64_t at, char* into, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t written =
        syscall(SYS_write, pipe_[1], at + done, std::min<size_t>(size - done, PIPE_BUF));
    if (written <= 0 || read(pipe_[0], into + done, written) != written) return false;
    done += written;
  }
  return true;
}

}  // namespace candor
