#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <random>
#include <vector>

#include "src/profile/interner.h"
#include "src/record/notices.h"
#include "src/sources/alloc/allocation_weight.h"

namespace candor {

// The sampled blocks of native memory that have not been freed. For any thread.
//
// Every `free` must ask whether its block is here, so a filter of counts answers most without a
// lock.
class NativeBlocks {
 public:
  static constexpr size_t kCapacity = 8192;

  void Start();
  void Stop();
  // In the child of a fork, where the lock may be held for good.
  void Abandon() { is_on_ = false; }

  // The number by which to know it, or zero if it is not watched. A mapping has a size.
  uint32_t Watch(uintptr_t address, size_t mapped_size, AllocationWeight weight, uint32_t labels);

  bool MayHold(uintptr_t address) const {
    const uint64_t hash = Mix(address);
    return counts_[hash >> kShift].load(std::memory_order_relaxed) != 0 &&
           counts_[SecondPlace(hash)].load(std::memory_order_relaxed) != 0;
  }
  void Free(uintptr_t address);
  void Unmap(uintptr_t address, size_t size);

  // Now, or at the last Stop. A block that was allocated a moment ago is only being used.
  std::vector<Survivor> Survivors();
  // Of those that went a while ago, so that no list of survivors on its way still has them.
  std::vector<uint32_t> TakeForgotten();

  size_t MemorySize() const {
    return is_on_ ? sizeof(counts_) + 3 * kCapacity * sizeof(Survivor) : 0;
  }

 private:
  struct Mapping {
    Survivor value;
    size_t size;
  };

  static constexpr int kShift = 64 - 17;
  static uint64_t Mix(uintptr_t address) { return address * 0x9e3779b97f4a7c15; }
  static size_t SecondPlace(uint64_t hash) { return hash << (64 - kShift) >> kShift; }

  void Count(uintptr_t address, int step);
  void EraseBlock(uintptr_t address);
  void Thin();
  std::vector<Survivor> List() const;

  std::array<std::atomic<uint8_t>, size_t{1} << (64 - kShift)> counts_{};
  std::atomic<bool> is_on_{false};
  std::atomic<bool> has_mappings_{false};

  std::mutex mutex_;
  tsl::robin_map<uintptr_t, Survivor, MixBits> blocks_;
  std::map<uintptr_t, Mapping> mappings_;
  std::vector<Survivor> at_stop_;
  std::vector<uint32_t> lately_forgotten_, forgotten_;
  int64_t started_ns_ = 0;
  int64_t turned_over_ns_ = 0;
  double floor_ = 0;
  uint32_t last_number_ = 0;
  std::minstd_rand dice_;
};

}  // namespace candor
