#pragma once

#include <elf.h>

#include <string>
#include <vector>

#include "src/native/byte_source.h"
#include "src/native/loader.h"

namespace candor {

// A library's memory, addressed as its symbol table counts. If the library is unloaded meanwhile,
// reads fail or give other bytes.
class LoadedImage final : public ByteSource {
 public:
  LoadedImage(const OwnMemory& memory, const Load& load)
      : memory_(memory), bias_(load.bias), segments_(Loader::SegmentsOf(memory, load)) {}

  // Anywhere in the pages of one readable segment.
  bool Read(uint64_t at, void* into, size_t size) const override;

  // From the first executable byte to the last.
  Extent Code() const;
  Extent Segment(uint32_t type) const;
  Extent ReadableAround(uint64_t at) const;  // the segment that holds it, if any
  std::string BuildId() const;
  std::optional<SymbolTable> ExportedSymbols() const;

  // A hash of the first page, which holds the headers and the build id. Zero if that is unreadable.
  uint64_t Fingerprint() const;

 private:
  uint64_t DynamicEntry(int64_t tag) const;
  uint64_t DynamicPointer(int64_t tag) const;
  uint64_t CountExportedSymbols() const;

  const OwnMemory& memory_;
  uintptr_t bias_;
  std::vector<Elf64_Phdr> segments_;
};

}  // namespace candor
