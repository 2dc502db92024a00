#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "src/walker/decode_cache.h"
#include "src/walker/memory.h"
#include "src/walker/name_reader.h"

namespace candor {

// Reads HotSpot's Method objects, at addresses that may be anything. For the length of one walk.
class Methods {
 public:
  struct Method {
    uintptr_t id;  // its key in the NameFeed
    AddressRange bytecodes;
    bool is_sent = true;  // false if the NameFeed had no room for its names
  };

  Methods(const VmLayout& layout, DecodeCache& cache, Memory& memory)
      : layout_(layout), cache_(cache), memory_(memory) {}

  // Nothing if that is not a method.
  std::optional<Method> At(uintptr_t address);

  // The same without the cache, whose bytecodes can be those of an earlier version at this address.
  std::optional<Method> Decode(uintptr_t address);

  bool IsNamed(uintptr_t address, std::string_view name);

  // For caching what holds methods' keys, which is good only while the processor has their names.
  uint64_t CacheKey(uintptr_t address) const { return address ^ stamp_; }

 private:
  // What the cache holds. The last three are only for ids that do not point to their methods.
  struct Known {
    uintptr_t id;
    AddressRange bytecodes;
    uintptr_t holder;
    uintptr_t ids;
    size_t number;
  };
  using KnownWords = std::array<uint64_t, sizeof(Known) / kWord>;

  bool StillLivesAt(uintptr_t address, const Known& known);
  uintptr_t MethodNumbered(uintptr_t holder, size_t number);
  uintptr_t Follow(uintptr_t object, size_t field) {
    return object == 0 ? 0 : memory_.Read<uintptr_t>(object + field);
  }
  uintptr_t HolderOf(uintptr_t const_method) {
    return Follow(Follow(const_method, layout_.method.constants), layout_.method.pool_holder);
  }

  const VmLayout& layout_;
  DecodeCache& cache_;
  Memory& memory_;
  NameReader names_{layout_, memory_};
  const uint64_t stamp_ = TheNameFeed().Stamp();
};

}  // namespace candor
