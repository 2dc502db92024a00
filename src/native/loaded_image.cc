#include "src/native/loaded_image.h"

#include <algorithm>

#include "src/native/elf_file.h"

namespace candor {

bool LoadedImage::Read(uint64_t at, void* into, size_t size) const {
  for (const Elf64_Phdr& segment : segments_) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_R) == 0) continue;
    const uint64_t start = segment.p_vaddr & -kPageSize;
    const uint64_t end = (segment.p_vaddr + segment.p_memsz + kPageSize - 1) & -kPageSize;
    if (at >= start && at < end && size <= end - at) return memory_.Read(bias_ + at, into, size);
  }
  return false;
}

Extent LoadedImage::Code() const {
  uint64_t start = UINT64_MAX;
  uint64_t end = 0;
  for (const Elf64_Phdr& segment : segments_) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    start = std::min(start, segment.p_vaddr);
    end = std::max(end, segment.p_vaddr + segment.p_memsz);
  }
  return start < end ? Extent{start, end - start} : Extent{};
}

Extent LoadedImage::Segment(uint32_t type) const {
  const auto found = std::ranges::find(segments_, type, &Elf64_Phdr::p_type);
  return found == segments_.end() ? Extent{} : Extent{found->p_vaddr, found->p_filesz};
}

Extent LoadedImage::ReadableAround(uint64_t at) const {
  const auto found = std::ranges::find_if(segments_, [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD && (segment.p_flags & PF_R) != 0 &&
           at - segment.p_vaddr < segment.p_filesz;
  });
  return found == segments_.end() ? Extent{} : Extent{found->p_vaddr, found->p_filesz};
}

std::string LoadedImage::BuildId() const {
  for (const Elf64_Phdr& segment : segments_) {
    if (segment.p_type != PT_NOTE) continue;
    std::string id = FindBuildId(*this, {segment.p_vaddr, segment.p_filesz}, segment.p_align);
    if (!id.empty()) return id;
  }
  return "";
}

uint64_t LoadedImage::Fingerprint() const {
  const Extent first = Segment(PT_LOAD);
  std::string page(std::min(first.size, kPageSize), '\0');
  return Read(first.start, page.data(), page.size()) ? std::hash<std::string>{}(page) : 0;
}

uint64_t LoadedImage::DynamicEntry(int64_t tag) const {
  const Extent dynamic = Segment(PT_DYNAMIC);
  for (uint64_t at = 0; at < dynamic.size; at += sizeof(Elf64_Dyn)) {
    const auto entry = Get<Elf64_Dyn>(dynamic.start + at);
    if (!entry || entry->d_tag == DT_NULL) break;
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

uint64_t LoadedImage::DynamicPointer(int64_t tag) const {
  // glibc relocates these in place, except where they are read-only, as in the vDSO.
  const uint64_t pointer = DynamicEntry(tag);
  return pointer != 0 && Get<char>(pointer - bias_) ? pointer - bias_ : pointer;
}

// Only the hash tables tell.
uint64_t LoadedImage::CountExportedSymbols() const {
  if (const uint64_t table = DynamicPointer(DT_HASH)) return Get<uint32_t>(table + 4).value_or(0);

  struct GnuHashHeader {
    uint32_t buckets, first_symbol, filter_words, shift;
  };
  const uint64_t table = DynamicPointer(DT_GNU_HASH);
  const auto header = Get<GnuHashHeader>(table);
  if (table == 0 || !header || header->buckets > 1 << 20) return 0;
  const uint64_t buckets_at = table + sizeof *header + uint64_t{8} * header->filter_words;
  std::vector<uint32_t> buckets(header->buckets);
  if (buckets.empty() || !Read(buckets_at, buckets.data(), 4 * buckets.size())) return 0;

  // The last symbol ends the chain that starts last; a set low bit marks the end of a chain.
  const uint64_t chains_at = buckets_at + 4 * buckets.size();
  for (uint64_t symbol = std::ranges::max(buckets); symbol >= header->first_symbol; ++symbol) {
    const auto hash = Get<uint32_t>(chains_at + 4 * (symbol - header->first_symbol));
    if (!hash) break;
    if (*hash & 1) return symbol + 1;
  }
  return 0;
}

std::optional<SymbolTable> LoadedImage::ExportedSymbols() const {
  const SymbolTable table{{DynamicPointer(DT_SYMTAB), CountExportedSymbols() * sizeof(Elf64_Sym)},
                          {DynamicPointer(DT_STRTAB), DynamicEntry(DT_STRSZ)}};
  if (table.symbols.start == 0 || table.names.start == 0) return std::nullopt;
  return table;
}

}  // namespace candor
