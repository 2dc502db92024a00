#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace candor {

// Remembers a few words for each address, so that a walk need not touch the JVM's scattered, cold
// memory again. Lock-free and async-signal-safe; all zero is empty.
//
// Entries go one after another into a circular log, which keeps those of one stack close together.
// Nobody waits or retries: an entry that is half written or overwritten fails its checksum, and is
// a miss.
class DecodeCache {
 public:
  static constexpr size_t kMostWords = 64;

  // Copies the value out and returns its size, or zero.
  size_t Find(uint64_t key, std::span<uint64_t> value) const {
    const uint32_t start = index_[IndexOf(key)].load(std::memory_order_relaxed);
    const uint64_t seal = log_[start].load(std::memory_order_relaxed);
    const size_t size = seal & kSizeMask;
    if (size > value.size()) return 0;
    uint64_t sum = Mix(0, key);
    for (size_t i = 0; i < size; ++i) {
      value[i] = log_[start + 1 + i].load(std::memory_order_relaxed);
      sum = Mix(sum, value[i]);
    }
    return seal == Seal(sum, size) ? size : 0;
  }

  void Add(uint64_t key, std::span<const uint64_t> value) {
    if (value.size() > kMostWords) return;
    const uint32_t start = end_.fetch_add(1 + value.size(), std::memory_order_relaxed) % kLogWords;
    uint64_t sum = Mix(0, key);
    for (size_t i = 0; i < value.size(); ++i) {
      log_[start + 1 + i].store(value[i], std::memory_order_relaxed);
      sum = Mix(sum, value[i]);
    }
    log_[start].store(Seal(sum, value.size()), std::memory_order_relaxed);
    index_[IndexOf(key)].store(start, std::memory_order_relaxed);
  }

 private:
  static constexpr int kIndexBits = 15;
  static constexpr uint32_t kLogWords = 1 << 17;
  static constexpr uint64_t kSizeMask = 0x7f;
  static constexpr uint64_t kOddSpreader = 0x9e3779b97f4a7c15;

  static size_t IndexOf(uint64_t key) { return (key * kOddSpreader) >> (64 - kIndexBits); }
  static uint64_t Mix(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * kOddSpreader;
    return sum ^ (sum >> 29);
  }
  static uint64_t Seal(uint64_t sum, size_t size) { return (sum & ~kSizeMask) | size; }

  std::atomic<uint32_t> end_;
  std::array<std::atomic<uint32_t>, size_t{1} << kIndexBits> index_;
  std::array<std::atomic<uint64_t>, kLogWords + 1 + kSizeMask> log_;  // entries never wrap
};

}  // namespace candor
