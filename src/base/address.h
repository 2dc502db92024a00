#pragma once

#include <cstddef>
#include <cstdint>

// Memory by its address. Async-signal-safe.
namespace candor {

inline constexpr size_t kWord = sizeof(uintptr_t);

struct AddressRange {
  bool Contains(uintptr_t address) const { return address - begin < end - begin; }

  uintptr_t begin = 0;
  uintptr_t end = 0;
};

// Reads a field of one of HotSpot's own objects, which another thread may be changing. The caller
// vouches for the address.
template <typename T>
T Peek(uintptr_t address) {
  return *reinterpret_cast<const volatile T*>(address);
}

// The same for an address that is readable but may be a wrong guess. ASan would object to its own
// guards between objects.
template <typename T>
[[gnu::no_sanitize_address]] T PeekGuess(uintptr_t address) {
  return *reinterpret_cast<const volatile T*>(address);
}

}  // namespace candor
