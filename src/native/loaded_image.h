#pragma once

#include <elf.h>
#include <link.h>

#include <functional>
#include <string>
#include <vector>

#include "src/native/byte_source.h"
#include "src/native/input_file.h"

namespace candor {

inline constexpr size_t kPageSize = 4096;

// Visits the executable and its libraries in the order of their loading, until `visit` returns
// false. It holds the loader's lock, so none can be unmapped meanwhile.
void ForEachLoaded(const std::function<bool(const dl_phdr_info&)>& visit);

// A library's memory, addressed as its symbol table counts. It must not outlive the visit of
// ForEachLoaded that it was made in.
class LoadedImage final : public ByteSource {
 public:
  explicit LoadedImage(const dl_phdr_info& info);

  // Anywhere in the pages of one readable segment.
  bool Read(uint64_t at, void* into, size_t size) const override;

  // From the first executable byte to the last.
  Extent Code() const;
  Extent Segment(uint32_t type) const;
  std::string BuildId() const;
  std::optional<SymbolTable> ExportedSymbols() const;

  // A hash of the first page, which holds the headers and the build id.
  uint64_t Fingerprint() const;

 private:
  bool ReadAddress(uintptr_t address, void* into, size_t size) const;
  uint64_t DynamicEntry(int64_t tag) const;
  uint64_t DynamicPointer(int64_t tag) const;
  uint64_t CountExportedSymbols() const;

  // Through this file, a page of a truncated library is a failed read rather than SIGBUS.
  InputFile memory_{"/proc/self/mem"};
  uintptr_t bias_;
  std::vector<Elf64_Phdr> segments_;
};

}  // namespace candor
