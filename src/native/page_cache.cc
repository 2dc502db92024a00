#include "src/native/page_cache.h"

#include <algorithm>

namespace candor {

void PageCache::Pin(uint32_t library, uintptr_t bias) {
  Extent segment{};
  const auto find_segment = [&](const LoadedImage& image) {
    segment = image.ReadableAround(libraries_[library].unwind_index);
  };
  if (library == pinned_library_ || !libraries_.WithImage(library, find_segment)) return;
  pinned_library_ = library;
  pinned_bias_ = bias;
  pinned_ = segment;
}

const std::byte* PageCache::Load(uint32_t library, uint64_t offset) {
  std::unique_ptr<Page>& slot = pages_[(offset / kPageSize + library * 13) % pages_.size()];
  if (!slot) slot = std::make_unique<Page>();
  Page& page = *slot;
  if (!page.valid || page.library != library || page.offset != offset) {
    page.valid = false;
    page.library = library;
    page.offset = offset;
    bool was_read = false;
    const bool is_intact = libraries_.WithImage(library, [&](const LoadedImage& image) {
      was_read = image.Read(offset, page.bytes.data(), page.bytes.size());
    });
    page.valid = was_read && is_intact;
  }
  return page.valid ? page.bytes.data() : nullptr;
}

size_t PageCache::MemorySize() const {
  return (pages_.size() - std::count(pages_.begin(), pages_.end(), nullptr)) * sizeof(Page);
}

}  // namespace candor
