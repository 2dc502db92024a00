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

  // For one library that is never unloaded, whose unwind information is then read in place.
  void Pin(uint32_t library, uintptr_t bias);

  // Fails if the library is gone, or if the value crosses a page, as an aligned one never does.
  template <typename T>
  std::optional<T> Get(uint32_t library, uint64_t offset) {
    T value;
    if (library == pinned_library_ && offset - pinned_.start < pinned_.size &&
        sizeof(T) <= pinned_.size - (offset - pinned_.start)) {
      std::memcpy(&value, reinterpret_cast<const void*>(pinned_bias_ + offset), sizeof value);
      return value;
    }
    const size_t within = offset % kPageSize;
    if (within + sizeof(T) > kPageSize) return std::nullopt;
    const std::byte* page = Load(library, offset - within);
    if (page == nullptr) return std::nullopt;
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
  uint32_t pinned_library_ = UINT32_MAX;
  uintptr_t pinned_bias_ = 0;
  Extent pinned_{};
  std::array<std::unique_ptr<Page>, 64> pages_;
};

}  // namespace candor
