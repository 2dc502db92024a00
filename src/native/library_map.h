#pragma once

#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "src/native/library.h"

namespace candor {

// One library as a LibraryMap last saw it. It stands alone, so any thread may use it.
struct KnownLibrary {
  // As LibraryMap's.
  bool WithImage(const std::function<void(const LoadedImage&)>& visit) const;

  Library library;
  std::optional<Load> load;  // nothing if it had gone
  Loader loader;
};

// Which library owned an address at a recent time.
//
// The loader's list is seen only at each refresh. A library that stayed between two is certain,
// whatever others did. For one that came or went, a sample from that window is uncertain if another
// library, seen or unseen, could have had the address.
class LibraryMap {
 public:
  struct Owner {
    enum class Kind : uint8_t { kLibrary, kNone, kUncertain } kind;
    uint32_t library = 0;
    uintptr_t bias = 0;  // an address, less this, is an offset in the library
  };

  void Refresh();
  int64_t RefreshedAtNs() const { return refreshed_.begin_ns; }

  Owner Find(uintptr_t address, int64_t time_ns) const;

  // Calls `visit` if the library is loaded. What that read is to be believed only if this returns
  // true: the library was still loaded, and intact, afterwards.
  bool WithImage(uint32_t library, const std::function<void(const LoadedImage&)>& visit) const;

  // Numbers are never reused.
  size_t Size() const { return libraries_.size(); }
  const Library& operator[](uint32_t library) const { return *libraries_[library]; }
  KnownLibrary Copy(uint32_t library) const;

  size_t MemorySize() const;

 private:
  static constexpr uint32_t kUntracked = UINT32_MAX;

  // The code of one library, for as long as it stayed at one address.
  struct Mapping {
    uintptr_t start;
    uintptr_t end;
    Load load;
    uint32_t library;
    int64_t certain_from_ns = INT64_MIN;
    int64_t certain_until_ns = INT64_MAX;
    int64_t gone_by_ns = INT64_MAX;
  };
  // Libraries go on coming and going during a look at the list.
  struct Look {
    int64_t begin_ns = INT64_MIN;
    int64_t end_ns = INT64_MIN;
    std::optional<Loader::Counts> counts{};
  };

  std::optional<Load> LoadOf(uint32_t library) const;
  std::optional<Mapping> Inspect(const OwnMemory& memory, const Load& load);
  void Apply(std::vector<Mapping> came, const std::vector<Mapping>& went, const Look& look);
  void Retire(Mapping mapping, int64_t certain_until_ns, int64_t now_ns);
  uint32_t Number(const Library& library);

  const Loader loader_;
  std::map<Library, uint32_t> numbers_;
  std::vector<const Library*> libraries_;
  size_t text_size_ = 0;

  std::vector<Mapping> present_;  // by address
  std::deque<Mapping> gone_;      // by the time they went
  int64_t forgotten_until_ns_ = INT64_MIN;
  Look refreshed_;
};

}  // namespace candor
