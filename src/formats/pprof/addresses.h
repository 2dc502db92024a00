#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "src/profile/profile.h"

// Made-up addresses for pprof's locations. Grafana Alloy subtracts one reply from the next, and
// knows a stack only by its addresses and labels. So an address is a hash of what the frame says,
// the same in every reply, and lies in a range that its mapping has to itself.
namespace candor::pprof {

inline constexpr int kAddressBits = 56;

// Mappings are numbered from one, so no address is zero.
constexpr uint64_t StartOf(uint64_t mapping) { return mapping << kAddressBits; }

inline uint64_t AddressOf(uint64_t mapping, const Function& function, int32_t line) {
  const size_t hash = std::hash<std::string>{}(function.name + '\0' + function.signature + '\0' +
                                               std::to_string(line));
  return StartOf(mapping) | hash >> (64 - kAddressBits);
}

}  // namespace candor::pprof
