#include "src/native/symbol_search.h"

#include <algorithm>
#include <tuple>

#include "src/native/elf_file.h"

namespace candor {

// The innermost symbol wins, and among aliases the one that programmers write: `malloc`, not
// `__libc_malloc`.
bool SymbolSearch::Candidate::IsBetterThan(const Candidate& other) const {
  const auto rank = [](const Candidate& candidate) {
    const std::string_view text = candidate.name;
    return std::tuple(text.empty(), candidate.size, candidate.local, text.find_first_not_of('_'),
                      text.size(), text);
  };
  return rank(*this) < rank(other);
}

void SymbolSearch::Scan(const ByteSource& source, const std::optional<SymbolTable>& table) {
  if (!table) return;
  const uint64_t count = table->symbols.size / sizeof(Elf64_Sym);
  std::vector<Elf64_Sym> symbols(2048);
  for (uint64_t first = 0; first < count; first += symbols.size()) {
    symbols.resize(std::min<uint64_t>(symbols.size(), count - first));
    if (!source.Read(table->symbols.start + first * sizeof(Elf64_Sym), symbols.data(),
                     symbols.size() * sizeof(Elf64_Sym))) {
      return;
    }
    for (const Elf64_Sym& symbol : symbols) Consider(symbol, source, table->names);
  }
}

void SymbolSearch::Consider(const Elf64_Sym& symbol, const ByteSource& source, Extent names) {
  // Not STT_GNU_IFUNC, which marks the code that picks a function and not the function.
  const int type = ELF64_ST_TYPE(symbol.st_info);
  const bool is_code = type == STT_FUNC || (type == STT_NOTYPE && symbol.st_size != 0);
  if (!is_code || symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_ABS) {
    return;
  }
  // Assembly often leaves the size out. Such a symbol covers its own address and no more.
  const uint64_t size = std::max<uint64_t>(symbol.st_size, 1);
  Candidate candidate{"", size, ELF64_ST_BIND(symbol.st_info) == STB_LOCAL};
  for (auto frame = std::ranges::lower_bound(frames_, symbol.st_value, {}, &NativeFrame::offset);
       frame != frames_.end() && frame->offset - symbol.st_value < size; ++frame) {
    // One run of unwind information may span several functions, as in hand-written assembly.
    if (frame->size > size - (frame->offset - symbol.st_value)) continue;
    if (candidate.name.empty()) {
      candidate.name = ReadString(source, names, symbol.st_name);
      candidate.name.resize(std::min(candidate.name.size(), candidate.name.find('@')));
      if (candidate.name.empty()) return;
    }
    Candidate& best = best_[frame - frames_.begin()];
    if (candidate.IsBetterThan(best)) best = candidate;
  }
}

bool SymbolSearch::IsComplete() const {
  return std::ranges::none_of(best_, [](const Candidate& best) { return best.name.empty(); });
}

}  // namespace candor
