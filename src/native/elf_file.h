#pragma once

#include <elf.h>

#include <string>
#include <vector>

#include "src/native/input_file.h"

namespace candor {

// The bytes of the GNU build id among `notes`, or none.
std::string FindBuildId(const ByteSource& source, Extent notes, uint64_t alignment);

// The string at `index` in a string table; empty if it is unterminated or absurdly long.
std::string ReadString(const ByteSource& source, Extent table, uint64_t index);

// The sections of an ELF file on disk. A missing or malformed file has none.
class ElfFile {
 public:
  struct DebugLink {
    std::string name;
    uint32_t checksum;
  };

  explicit ElfFile(const std::string& path);

  const InputFile& File() const { return file_; }
  std::string BuildId() const;
  std::optional<DebugLink> FindDebugLink() const;

  // `type` is SHT_SYMTAB or SHT_DYNSYM.
  std::optional<SymbolTable> FindSymbols(uint32_t type) const;

  // Of the whole file, as a debug link has it.
  std::optional<uint32_t> Checksum() const;

 private:
  // Empty unless it lies within the file.
  Extent Section(size_t index) const;

  InputFile file_;
  std::vector<Elf64_Shdr> sections_;
  size_t section_names_ = 0;
};

}  // namespace candor
