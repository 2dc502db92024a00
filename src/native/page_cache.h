#pragma once

#include <array>
#include <cstring>
#include <memory>

#include "src/native/library_map.h"

namespace candor {

// Copies of a few pages of the libraries' memory, which can be unmapped at any moment.
class PageCache {
 public:
  explicit PageCache(const LibraryMap& libraries) : libraries_(libraries) {}

  // Fails if the library is gone, or if the value crosses a page, as an aligned one never does.
  template <typename T>
  std::optional<T> Get(uint32_t library, uint64_t offset) {
    const size_t within = offset % kPageSize;
    if (within + sizeof(T) > kPageSize) return std::nullopt;
    const std::byte* page = Load(library, offset - within);
    if (page == nullptr) return std::nullopt;
    T value;
    std::memcpy(&value, page + within, sizeof value);
    return value;
  }

  size_t MemorySize() const;

 private:
  struct Page {
    bool valid = false;
    uint32_t library = 0;
    uint64_t offset = 0;
    std::array<std::byte, kPageSize> bytes;
  };

  const std::byte* Load(uint32_t library, uint64_t offset);

  const LibraryMap& libraries_;
  std::array<std::unique_ptr<Page>, 64> pages_;
};

}  // namespace candor
