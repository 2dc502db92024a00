#pragma once

#include <cstdint>
#include <optional>

#include "src/walker/memory.h"

namespace candor {

// A piece of generated code: an nmethod, which is a compiled method, or one or more stubs.
struct Blob {
  explicit operator bool() const { return address != 0; }
  bool IsMethod() const { return is_nmethod && frame_size != 0; }

  uintptr_t address = 0;
  AddressRange code{};  // committed memory, and so is the blob's header before it
  size_t frame_size = 0;
  bool is_nmethod = false;
};

// The blob that holds `pc`, if any. Reads only committed parts of the code cache, which are never
// given back. Async-signal-safe.
Blob FindBlob(const VmLayout& layout, uintptr_t pc);

// The JIT compilers number their work as it is asked for. This is the highest number that the code
// cache holds, or zero. It reads all of the cache's map.
int32_t NewestCompileId(const VmLayout& layout);

// The part of its prologue that has run, unless `pc` is past that.
inline std::optional<AddressRange> PrologueDone(const VmLayout& layout, const Blob& nmethod,
                                                uintptr_t pc) {
  if (pc >= nmethod.code.begin + layout.blob.frame_complete.In(nmethod.address))
    return std::nullopt;
  return AddressRange{nmethod.code.begin, pc};
}

// Whether the block at `blob`, an earlier result of FindBlob, still is that compilation.
inline bool IsStillCompilation(const VmLayout& layout, uintptr_t blob, int32_t compile_id) {
  return Peek<uint8_t>(blob - layout.heap_block.header_size + layout.heap_block.used) == 1 &&
         layout.nmethod.compile_id.In(blob) == compile_id;
}

}  // namespace candor
