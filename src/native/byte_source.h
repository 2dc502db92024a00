#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace candor {

// Bytes that may be malformed, or vanish while they are read: a file, or a library in memory.
class ByteSource {
 public:
  // All of them or none.
  virtual bool Read(uint64_t at, void* into, size_t size) const = 0;

  template <typename T>
  std::optional<T> Get(uint64_t at) const {
    T value;
    if (!Read(at, &value, sizeof value)) return std::nullopt;
    return value;
  }

 protected:
  ~ByteSource() = default;
};

// A run of bytes in a ByteSource, as some header claims it to be.
struct Extent {
  uint64_t start = 0;
  uint64_t size = 0;
};

struct SymbolTable {
  Extent symbols;
  Extent names;
};

}  // namespace candor
