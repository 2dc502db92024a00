#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "src/jvm/vm_layout.h"

// Reads that cannot fault. Async-signal-safe.
namespace candor {

// Memory anywhere, for the length of one walk. The kernel is asked whether a page can be read:
// catching the fault instead would put a handler in front of the JVM's own for SIGSEGV, which it
// takes all the time.
class Memory {
 public:
  // False where the kernel, or a sandbox in its place, does not tell.
  static bool CanProbe();

  bool CanRead(uintptr_t address, size_t size);

  bool Holds(uintptr_t address, std::string_view text);

  // Zero if it cannot be read.
  template <typename T>
  T Read(uintptr_t address) {
    return address % alignof(T) == 0 && CanRead(address, sizeof(T)) ? PeekGuess<T>(address) : T{};
  }

 private:
  std::array<uintptr_t, 16> readable_pages_{};
};

}  // namespace candor
