#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace candor {

// The names of the kernel's functions.
class KernelSymbols {
 public:
  static constexpr const char* kListing = "/proc/kallsyms";

  // From lines such as `ffffffff81000000 T _stext`.
  explicit KernelSymbols(std::istream& listing);

  // Whether this process is shown zeros for their addresses.
  static bool AreHidden();

  // Empty if no function covers the address.
  std::string_view At(uint64_t address) const;

  size_t MemorySize() const { return starts_.capacity() * sizeof(Start) + names_.capacity(); }

 private:
  struct Start {
    uint64_t address;
    uint32_t name_at;
    uint32_t name_size;  // zero for data, which only ends a function
  };

  std::vector<Start> starts_;
  std::string names_;
};

}  // namespace candor
