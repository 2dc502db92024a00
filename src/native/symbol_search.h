#pragma once

#include <elf.h>

#include <span>
#include <string>
#include <vector>

#include "src/native/byte_source.h"
#include "src/native/native_stack.h"

namespace candor {

// Finds the symbols of some frames of one library. Tables stream past, so memory goes with the
// number of frames and not with the library.
class SymbolSearch {
 public:
  // `frames` are sorted by offset, and must outlast this.
  explicit SymbolSearch(std::span<const NativeFrame> frames)
      : frames_(frames), best_(frames.size()) {}

  void Scan(const ByteSource& source, const std::optional<SymbolTable>& table);
  bool IsComplete() const;

  // Of one of `frames`; empty if none covers it.
  const std::string& Symbol(size_t index) const { return best_[index].name; }

 private:
  struct Candidate {
    std::string name;
    uint64_t size = 0;
    bool local = false;

    bool IsBetterThan(const Candidate& other) const;
  };

  void Consider(const Elf64_Sym& symbol, const ByteSource& source, Extent names);

  std::span<const NativeFrame> frames_;
  std::vector<Candidate> best_;
};

}  // namespace candor
