#include "src/native/elf_file.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "src/arch/arch.h"

namespace candor {
namespace {

constexpr uint64_t kCompressed = 1 << 11;  // SHF_COMPRESSED, which glibc 2.17 lacks.
constexpr uint64_t kMaxNotesSize = 64 << 10;
constexpr uint32_t kMaxBuildIdSize = 64;
constexpr size_t kMaxStringSize = 16 << 10;

uint64_t RoundUp(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace

std::string FindBuildId(const ByteSource& source, Extent notes, uint64_t alignment) {
  const uint64_t unit = alignment == 8 ? 8 : 4;
  const uint64_t size = std::min(notes.size, kMaxNotesSize);
  for (uint64_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
    const auto note = source.Get<Elf64_Nhdr>(notes.start + at);
    if (!note) break;
    const uint64_t owner = at + sizeof(Elf64_Nhdr);
    const uint64_t value = RoundUp(owner + note->n_namesz, unit);
    if (note->n_type == NT_GNU_BUILD_ID && note->n_descsz <= kMaxBuildIdSize &&
        ReadString(source, {notes.start + owner, note->n_namesz}, 0) == ELF_NOTE_GNU) {
      std::string id(note->n_descsz, '\0');
      if (source.Read(notes.start + value, id.data(), id.size())) return id;
    }
    at = RoundUp(value + note->n_descsz, unit);
  }
  return "";
}

std::string ReadString(const ByteSource& source, Extent table, uint64_t index) {
  std::string text;
  std::array<char, 256> piece;
  while (index < table.size && text.size() < kMaxStringSize) {
    const size_t size = std::min<uint64_t>(piece.size(), table.size - index);
    if (!source.Read(table.start + index, piece.data(), size)) break;
    const size_t length = strnlen(piece.data(), size);
    text.append(piece.data(), length);
    if (length < size) return text;
    index += size;
  }
  return "";
}

ElfFile::ElfFile(const std::string& path) : file_(path) {
  const auto header = file_.Get<Elf64_Ehdr>(0);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != arch::kElfMachine ||
      header->e_shentsize != sizeof(Elf64_Shdr)) {
    return;
  }
  const size_t size = header->e_shnum * sizeof(Elf64_Shdr);
  if (size > file_.Stamp().size) return;
  sections_.resize(header->e_shnum);
  if (!file_.Read(header->e_shoff, sections_.data(), size)) sections_.clear();
  section_names_ = header->e_shstrndx;
}

Extent ElfFile::Section(size_t index) const {
  if (index >= sections_.size()) return {};
  const Elf64_Shdr& section = sections_[index];
  const uint64_t file_size = file_.Stamp().size;
  if (section.sh_type == SHT_NOBITS || (section.sh_flags & kCompressed) != 0 ||
      section.sh_offset > file_size || section.sh_size > file_size - section.sh_offset) {
    return {};
  }
  return {section.sh_offset, section.sh_size};
}

std::string ElfFile::BuildId() const {
  for (size_t i = 0; i < sections_.size(); ++i) {
    if (sections_[i].sh_type != SHT_NOTE) continue;
    std::string id = FindBuildId(file_, Section(i), sections_[i].sh_addralign);
    if (!id.empty()) return id;
  }
  return "";
}

std::optional<ElfFile::DebugLink> ElfFile::FindDebugLink() const {
  for (size_t i = 0; i < sections_.size(); ++i) {
    if (ReadString(file_, Section(section_names_), sections_[i].sh_name) != ".gnu_debuglink") {
      continue;
    }
    const Extent link = Section(i);
    std::string name = ReadString(file_, link, 0);
    const auto checksum = file_.Get<uint32_t>(link.start + RoundUp(name.size() + 1, 4));
    if (name.empty() || name.find('/') != std::string::npos || !checksum) break;
    return DebugLink{std::move(name), *checksum};
  }
  return std::nullopt;
}

std::optional<SymbolTable> ElfFile::FindSymbols(uint32_t type) const {
  for (size_t i = 0; i < sections_.size(); ++i) {
    if (sections_[i].sh_type == type && sections_[i].sh_entsize == sizeof(Elf64_Sym)) {
      return SymbolTable{Section(i), Section(sections_[i].sh_link)};
    }
  }
  return std::nullopt;
}

std::optional<uint32_t> ElfFile::Checksum() const {
  if (sections_.empty()) return std::nullopt;
  uLong crc = 0;
  std::vector<uint8_t> piece(64 << 10);
  for (uint64_t at = 0; at < file_.Stamp().size; at += piece.size()) {
    piece.resize(std::min<uint64_t>(piece.size(), file_.Stamp().size - at));
    if (!file_.Read(at, piece.data(), piece.size())) return std::nullopt;
    crc = crc32(crc, piece.data(), piece.size());
  }
  return static_cast<uint32_t>(crc);
}

}  // namespace candor
