#pragma once

#include <array>

#include "src/native/byte_source.h"

namespace candor {

// This process's memory, by address. The kernel copies it, so what another thread unmaps meanwhile,
// or a page of a truncated file, is a failed read and not a fault. It may hold two descriptors, so
// keep it only for a moment.
class OwnMemory final : public ByteSource {
 public:
  OwnMemory();
  ~OwnMemory();
  OwnMemory(const OwnMemory&) = delete;
  OwnMemory& operator=(const OwnMemory&) = delete;

  bool Read(uint64_t at, void* into, size_t size) const override;

 private:
  bool ReadThroughPipe(uint64_t at, char* into, size_t size) const;

  bool reads_directly_;
  std::array<int, 2> pipe_{-1, -1};
};

}  // namespace candor
