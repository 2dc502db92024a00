#pragma once

#include <deque>
#include <map>
#include <vector>

#include "src/native/library.h"

namespace candor {

// Which library owned an address at a recent time.
//
// The loader's list is seen only at each refresh. If one library left an address and another took
// it between two refreshes, or if some came and went unseen, a sample from that window could
// belong to either, and its owner is uncertain.
class LibraryMap {
 public:
  struct Owner {
    enum class Kind : uint8_t { kLibrary, kNone, kUncertain } kind;
    uint32_t library = 0;
    uintptr_t bias = 0;  // an address, less this, is an offset in the library
  };

  void Refresh();
  int64_t RefreshedAtNs() const { return refreshed_ns_; }

  Owner Find(uintptr_t address, int64_t time_ns) const;

  // Numbers are never reused.
  size_t Size() const { return libraries_.size(); }
  const Library& operator[](uint32_t library) const { return *libraries_[library]; }

  size_t MemorySize() const;

 private:
  static constexpr uint32_t kUntracked = UINT32_MAX;

  // The code of one library, for as long as it stayed at one address.
  struct Mapping {
    uintptr_t start;
    uintptr_t end;
    uintptr_t bias;
    uint32_t library;
    int64_t certain_from_ns = INT64_MIN;
    int64_t certain_until_ns = INT64_MAX;
    int64_t gone_by_ns = INT64_MAX;
  };
  struct Counts {
    uint64_t loads = 0;
    uint64_t unloads = 0;
    bool operator==(const Counts&) const = default;
  };
  struct Listed {
    Library library;
    Mapping mapping;
  };
  struct Listing {
    std::vector<Listed> entries;
    size_t permanent = 0;  // so many of the first entries cannot have been unloaded
    Counts counts;
    int64_t time_ns = 0;
  };

  Listing ListIfChanged() const;
  void Apply(Listing& listing);
  std::vector<Mapping>::iterator FindSame(Listed& entry, bool may_be_new);
  void Retire(Mapping mapping, int64_t certain_until_ns, int64_t now_ns);
  uint32_t Number(const Library& library);

  std::map<Library, uint32_t> numbers_;
  std::vector<const Library*> libraries_;
  size_t text_size_ = 0;

  std::vector<Mapping> present_;  // by address
  std::deque<Mapping> gone_;      // by the time they went
  int64_t forgotten_until_ns_ = INT64_MIN;
  Counts counts_;
  int64_t refreshed_ns_ = INT64_MIN;
};

}  // namespace candor
