#pragma once

#include <array>
#include <atomic>
#include <random>

#include "src/arch/arch.h"
#include "src/record/budget.h"
#include "src/sources/nativemem/native_blocks.h"
#include "src/sources/source_host.h"

namespace candor {

// Samples native allocations as the JVM samples objects: bytes are marked at random, and a block
// that holds a mark is taken. For any thread, in the midst of any native code.
//
// Each thread counts down to its next mark in a lane. That is chosen by the thread pointer, since
// thread-local storage would cost a call, and can allocate.
class NativeSampler {
 public:
  struct Settings {
    int64_t interval;
    bool records_all;
  };

  // The two that most calls of the hooks come down to.
  bool IsDue(size_t size) {
    std::atomic<int64_t>& left = OwnLane().left;
    const int64_t now_left = left.load(std::memory_order_relaxed) - static_cast<int64_t>(size);
    left.store(now_left, std::memory_order_relaxed);
    return now_left < 0;
  }
  void OnFree(void* block) {
    if (blocks_.MayHold(reinterpret_cast<uintptr_t>(block))) [[unlikely]]
      Free(block);
  }

  // After IsDue, with the frame of the hook's caller.
  void Take(void* block, size_t size, bool is_mapping, const arch::Frame& frame) noexcept;
  void OnUnmap(void* start, size_t size) noexcept;

  void Start(SourceHost& host, const Settings& settings);
  void Stop() { is_on_ = false; }

  NativeBlocks& Blocks() { return blocks_; }
  int64_t PeakInterval() const { return interval_ * peak_stretch_; }

 private:
  struct alignas(64) Lane {
    std::atomic<int64_t> left{0};
    std::atomic<bool> is_taken{false};  // the rest is its taker's
    uint32_t run = 0;                   // of the last draw
    int64_t drawn_interval = 0;
    int64_t taken_at_ns = 0;
    Budget budget;
    uint64_t dice = 0;
  };
  static constexpr int kLaneBits = 10;

  Lane& OwnLane() {
    return lanes_[arch::ThreadDescriptor() * 0x9e3779b97f4a7c15 >> (64 - kLaneBits)];
  }
  void Free(void* block) noexcept;
  void Draw(Lane& lane, int64_t interval);
  void Record(uintptr_t address, size_t mapped_size, AllocationWeight weight,
              const arch::Frame& frame);

  std::array<Lane, size_t{1} << kLaneBits> lanes_;
  NativeBlocks blocks_;
  SourceHost* host_ = nullptr;
  std::atomic<bool> is_on_{false}, records_all_{false};
  std::atomic<uint32_t> run_{0};
  std::atomic<int64_t> interval_{0};
  std::atomic<int> peak_stretch_{1};
};

// Never destroyed.
NativeSampler& TheNativeSampler();

}  // namespace candor
