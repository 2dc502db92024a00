#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "src/profile/stack_tree.h"

namespace candor {

// Remembers which stack some raw frames led to, by their hash alone. Finding each frame in the
// tables means two misses of the processor's cache, one after the other; a stack that has been seen
// takes one here, and a new one is built only from where it leaves the known. It can forget. Two
// different stacks are taken for each other once in 2^64 lookups.
class KnownStacks {
 public:
  using RawWords = std::pair<uint64_t, uint64_t>;  // of one frame

  static uint64_t HashOf(StackId stack) { return Extend(0, {stack, 0}); }
  static uint64_t Extend(uint64_t hash, RawWords frame) {
    const __uint128_t product =
        __uint128_t{hash ^ frame.first ^ 0x243f6a8885a308d3} * (frame.second ^ 0x9e3779b97f4a7c15);
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }

  // `hashes` are of a stack's first frame, its first two, and so on. Returns how many frames are
  // known, and if any are, sets `stack` to theirs.
  size_t FindLongest(std::span<const uint64_t> hashes, StackId& stack) const {
    constexpr size_t kAhead = 8;
    size_t fetched = hashes.size();
    for (size_t count = hashes.size(); count > 0; --count) {
      const Entry& entry = entries_[PlaceOf(hashes[count - 1])];
      if (entry.hash == hashes[count - 1] && entry.stack != StackTree::kEmpty) {
        stack = entry.stack;
        return count;
      }
      while (fetched > 0 && fetched + kAhead > count)
        __builtin_prefetch(&entries_[PlaceOf(hashes[--fetched])]);
    }
    return 0;
  }

  void Add(uint64_t hash, StackId stack) {
    if (stack >= entries_.size() && entries_.size() < kMostEntries) {
      const size_t size = std::min(std::bit_ceil(size_t{stack} + 1), kMostEntries);
      for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(size))) {
        if (entry.stack != StackTree::kEmpty) entries_[PlaceOf(entry.hash)] = entry;
      }
    }
    entries_[PlaceOf(hash)] = {hash, stack};
  }

  size_t MemorySize() const { return entries_.size() * sizeof(Entry); }

 private:
  struct [[gnu::packed]] Entry {
    uint64_t hash = 0;
    StackId stack = StackTree::kEmpty;
  };
  static constexpr size_t kMostEntries = 1 << 16;

  size_t PlaceOf(uint64_t hash) const { return (hash >> 32) & (entries_.size() - 1); }

  std::vector<Entry> entries_ = std::vector<Entry>(2048);
};

}  // namespace candor
