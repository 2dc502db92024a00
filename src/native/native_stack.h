#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "src/arch/arch.h"

namespace candor {

// A thread's state at one instant.
struct NativeStack {
  const arch::SavedRegisters& registers;
  uintptr_t start;                   // the address that `bytes` were copied from
  std::span<const std::byte> bytes;  // in any alignment
  int64_t time_ns;                   // on CLOCK_MONOTONIC
};

// A function, or one address where no unwind information tells the function's extent. It keeps its
// meaning after the library is unloaded.
struct NativeFrame {
  uint32_t library;
  uint32_t size;    // of the code; a symbol must cover all of it to name the frame
  uint64_t offset;  // of the code, as the library's symbol table counts
  bool operator==(const NativeFrame&) const = default;
};

struct NativeName {
  std::string function;  // as `Compile::Optimize`; empty if no symbol covers the frame
  std::string library;   // as `libjvm.so` or `[vdso]`
};

}  // namespace candor
