#pragma once

#include <cstddef>
#include <span>

namespace candor {

// Zeroed memory that costs nothing until it is touched. Throws std::system_error if there is none.
class ZeroedPages {
 public:
  explicit ZeroedPages(size_t size);
  ~ZeroedPages();
  ZeroedPages(const ZeroedPages&) = delete;
  ZeroedPages& operator=(const ZeroedPages&) = delete;

  std::span<std::byte> Bytes() const { return bytes_; }

  // How much of it has been touched.
  size_t ResidentSize() const;

 private:
  std::span<std::byte> bytes_;
};

}  // namespace candor
