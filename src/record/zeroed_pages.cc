#include "src/record/zeroed_pages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

#include "src/base/seccomp.h"

namespace candor {
namespace {

// Slower than mincore, and needs a descriptor. See proc_pid_pagemap(5).
size_t PresentSize(std::span<const std::byte> bytes, size_t page) {
  std::vector<uint64_t> entries((bytes.size() + page - 1) / page);
  const int fd = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  const uintptr_t first = reinterpret_cast<uintptr_t>(bytes.data()) / page;
  const ssize_t size = pread(fd, entries.data(), entries.size() * sizeof(uint64_t),
                             static_cast<off_t>(first * sizeof(uint64_t)));
  close(fd);
  return size <= 0 ? 0 : page * std::ranges::count_if(entries, [](uint64_t entry) {
                           return (entry >> 63) != 0;
                         });
}

}  // namespace

ZeroedPages::ZeroedPages(size_t size) {
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot reserve memory for samples");
  }
  // With huge pages the first touch, in a signal handler, would clear 2 MB.
  madvise(start, size, MADV_NOHUGEPAGE);
  bytes_ = {static_cast<std::byte*>(start), size};
}

ZeroedPages::~ZeroedPages() { munmap(bytes_.data(), bytes_.size()); }

size_t ZeroedPages::ResidentSize() const {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (TryOut({{SYS_mincore}}) != Verdict::kHarmless) return PresentSize(bytes_, page);
  std::vector<unsigned char> pages((bytes_.size() + page - 1) / page);
  if (mincore(bytes_.data(), bytes_.size(), pages.data()) != 0) return PresentSize(bytes_, page);
  return page * std::ranges::count_if(pages, [](unsigned char flags) { return (flags & 1) != 0; });
}

}  // namespace candor
