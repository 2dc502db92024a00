#include "src/walker/memory.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "src/arch/arch.h"

namespace candor {
namespace {

constexpr uintptr_t kPage = arch::kSmallestPage;

// The kernel copies the new mask in before it looks at what to do with it, so with no valid action
// this changes nothing and fails with EFAULT or EINVAL. No seccomp filter denies it to a JVM.
bool IsReadable(uintptr_t page) {
  constexpr int kNoAction = -1;
  return syscall(SYS_rt_sigprocmask, kNoAction, page, nullptr, sizeof(uint64_t)) == -1 &&
         errno == EINVAL;
}

}  // namespace

bool Memory::CanProbe() {
  return IsReadable(reinterpret_cast<uintptr_t>(&kPage)) && !IsReadable(kWord);
}

bool Memory::Holds(uintptr_t address, std::string_view text) {
  for (const char wanted : text) {
    if (Read<char>(address++) != wanted) return false;
  }
  return true;
}

bool Memory::CanRead(uintptr_t address, size_t size) {
  if (address < kPage || address >= arch::kEndOfUserSpace) return false;
  for (uintptr_t page = address & -kPage; page < address + size; page += kPage) {
    uintptr_t& known = readable_pages_[page / kPage % readable_pages_.size()];
    if (known == page) continue;
    if (!IsReadable(page)) return false;
    known = page;
  }
  return true;
}

}  // namespace candor
