#include "src/native/kernel_symbols.h"

#include <algorithm>
#include <charconv>
#include <fstream>

namespace candor {

KernelSymbols::KernelSymbols(std::istream& listing) {
  for (std::string line; std::getline(listing, line);) {
    uint64_t address = 0;
    const char* const end =
        std::from_chars(line.data(), line.data() + line.size(), address, 16).ptr;
    const std::string_view rest = std::string_view(line).substr(end - line.data());
    if (address == 0 || rest.size() < 4) continue;
    const bool is_code = std::string_view("tTwW").find(rest[1]) != std::string_view::npos;
    // Without its module, or a compiler's suffix such as `.isra.0`.
    const std::string_view name = is_code ? rest.substr(3, rest.find_first_of("\t.", 3) - 3) : "";
    if (name.starts_with("__pfx_")) continue;  // the padding before a function
    starts_.push_back(
        {address, static_cast<uint32_t>(names_.size()), static_cast<uint32_t>(name.size())});
    names_ += name;
  }
  std::ranges::stable_sort(starts_, {}, &Start::address);
  starts_.shrink_to_fit();
  names_.shrink_to_fit();
}

bool KernelSymbols::AreHidden() {
  std::ifstream listing(kListing);
  // Older kernels begin with a few hundred offsets of type A, the first of which are zero.
  for (std::string address, type, rest;
       listing >> address >> type && std::getline(listing, rest);) {
    if (type == "T" || type == "t") return address.find_first_not_of('0') == std::string::npos;
  }
  return true;
}

std::string_view KernelSymbols::At(uint64_t address) const {
  const auto after = std::ranges::upper_bound(starts_, address, {}, &Start::address);
  // The last function's end is not listed, and code that is made at run time may not be.
  constexpr uint64_t kLargestFunction = 256 << 10;
  if (after == starts_.begin() || address - after[-1].address > kLargestFunction) return {};
  return std::string_view(names_).substr(after[-1].name_at, after[-1].name_size);
}

}  // namespace candor
