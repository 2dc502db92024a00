#pragma once

#include <elf.h>

#include <optional>
#include <string>
#include <vector>

#include "src/arch/arch.h"
#include "src/native/own_memory.h"

namespace candor {

inline constexpr size_t kPageSize = arch::kSmallestPage;

// One loading of a library, or the executable. A library that is loaded again is another.
struct Load {
  uintptr_t record;  // the loader's link_map
  uint64_t serial;   // how many loads came before
  uintptr_t bias;
  uintptr_t dynamic;  // where its PT_DYNAMIC is
  bool operator==(const Load&) const = default;
};

// Reads the dynamic loader's list as a debugger does, without the loader's lock. The program may
// hold that lock for good, and a child that is forked while Candor held it would inherit it locked.
// So anything read here can be stale or torn, unless IsCurrent holds afterwards.
class Loader {
 public:
  struct Counts {
    uint64_t loads;    // ever
    uint32_t present;  // now
    bool operator==(const Counts&) const = default;
  };

  // Only this calls the loader, with dlsym.
  Loader();

  // Nearly free. Nothing if this glibc's private data is unfamiliar, and then a serial is only a
  // hash of the name.
  std::optional<Counts> Count() const;

  // Has every load that stays during the call. Empty if it could not be read.
  std::vector<Load> List(const OwnMemory& memory) const;
  bool IsCurrent(const OwnMemory& memory, const Load& load) const;

  // What dlopen found; empty for the executable.
  static std::string NameOf(const OwnMemory& memory, const Load& load);
  static std::vector<Elf64_Phdr> SegmentsOf(const OwnMemory& memory, const Load& load);

 private:
  std::vector<Load> TryToList(const OwnMemory& memory) const;
  uint64_t SerialOf(const OwnMemory& memory, const Load& load) const;
  void LearnPrivateData(uintptr_t globals);

  uintptr_t first_record_ = 0;
  uintptr_t own_bias_ = 0;  // of the loader, which gives itself no serial
  uintptr_t loads_at_ = 0;
  uintptr_t present_at_ = 0;
  size_t serial_offset_ = 0;
};

}  // namespace candor
