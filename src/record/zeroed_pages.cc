#include "src/record/zeroed_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

namespace candor {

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
  std::vector<unsigned char> pages((bytes_.size() + page - 1) / page);
  mincore(bytes_.data(), bytes_.size(), pages.data());
  return page * std::ranges::count_if(pages, [](unsigned char flags) { return (flags & 1) != 0; });
}

}  // namespace candor
