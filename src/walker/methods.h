#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "src/walker/decode_cache.h"
#include "src/walker/memory.h"

namespace candor {

// Reads HotSpot's Method objects, at addresses that may be anything. For the length of one walk.
class Methods {
 public:
  struct Method {
    uintptr_t id;  // zero if it has no jmethodID
    AddressRange bytecodes;
  };

  Methods(const VmLayout& layout, DecodeCache& cache, Memory& memory)
      : layout_(layout), cache_(cache), memory_(memory) {}

  // Nothing if that is not a method.
  std::optional<Method> At(uintptr_t address);

  // The same without the cache, whose bytecodes can be those of an earlier version at this address.
  std::optional<Method> Decode(uintptr_t address);

  bool IsNamed(uintptr_t address, std::string_view name);

 private:
  uintptr_t Follow(uintptr_t object, size_t field) {
    return object == 0 ? 0 : memory_.Read<uintptr_t>(object + field);
  }
  uintptr_t HolderOf(uintptr_t const_method) {
    return Follow(Follow(const_method, layout_.method.constants), layout_.method.pool_holder);
  }
  uintptr_t NameOf(uintptr_t const_method);

  const VmLayout& layout_;
  DecodeCache& cache_;
  Memory& memory_;
};

}  // namespace candor
