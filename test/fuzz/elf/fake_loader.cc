#include "test/fuzz/elf/fake_loader.h"

#include <array>
#include <cstring>
#include <vector>

#include "src/native/loader.h"

namespace candor {
namespace {

alignas(kPageSize) std::array<char, 256 << 10> memory;
std::vector<Elf64_Phdr> segments;

bool Fits(uint64_t start, uint64_t size, uint64_t room) {
  return start <= room && size <= room - start;
}

}  // namespace

std::span<const char> LoadAsOnlyLibrary(std::string_view file) {
  Elf64_Ehdr header;
  if (file.size() < sizeof header) return {};
  std::memcpy(&header, file.data(), sizeof header);
  const size_t size = header.e_phnum * sizeof(Elf64_Phdr);
  if (size == 0 || !Fits(header.e_phoff, size, file.size())) return {};
  segments.resize(header.e_phnum);
  std::memcpy(segments.data(), &file[header.e_phoff], size);

  memory.fill(0);
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_LOAD) continue;
    if (segment.p_filesz > segment.p_memsz || segment.p_offset > file.size() ||
        !Fits(segment.p_vaddr, segment.p_memsz, memory.size())) {
      return {};
    }
    file.copy(memory.data() + segment.p_vaddr, segment.p_filesz, segment.p_offset);
  }
  return memory;
}

Loader::Loader() = default;

std::optional<Loader::Counts> Loader::Count() const { return Counts{1, 1}; }

std::vector<Load> Loader::List(const OwnMemory&) const {
  return {
      {.record = 0, .serial = 0, .bias = reinterpret_cast<uintptr_t>(memory.data()), .dynamic = 0}};
}

bool Loader::IsCurrent(const OwnMemory&, const Load&) const { return true; }

// Candor opens no library under /proc, and so no file that a debug link names.
std::string Loader::NameOf(const OwnMemory&, const Load&) { return "/proc/input.so"; }

std::vector<Elf64_Phdr> Loader::SegmentsOf(const OwnMemory&, const Load&) { return segments; }

}  // namespace candor
