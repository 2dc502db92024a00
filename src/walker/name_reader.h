#pragma once

#include <cstdint>

#include "src/jvm/name_feed.h"
#include "src/walker/memory.h"

namespace candor {

// Reads a method's names and lines out of HotSpot's own objects. For the length of one walk.
class NameReader {
 public:
  NameReader(const VmLayout& layout, Memory& memory) : layout_(layout), memory_(memory) {}

  // A key that tells this method from any other that has had or will have its address. Zero if
  // these are not a method and its class.
  uintptr_t MakeUpKey(uintptr_t const_method, uintptr_t holder);

  // Sends the names unless the NameFeed has them. False if it still has not.
  bool Send(uintptr_t key, uintptr_t const_method, uintptr_t holder);

  // Empty if it cannot be read.
  Ring::Bytes NameOf(uintptr_t const_method) {
    return Constant(const_method, layout_.method.name_index);
  }

  // Without the lines.
  NameFeed::Names NamesOf(uintptr_t const_method, uintptr_t holder);

 private:
  Ring::Bytes LinesOf(uintptr_t const_method);
  Ring::Bytes Constant(uintptr_t const_method, size_t index_field);
  Ring::Bytes TextOf(uintptr_t symbol);
  Ring::Bytes Readable(uintptr_t address, size_t size);

  const VmLayout& layout_;
  Memory& memory_;
};

}  // namespace candor
