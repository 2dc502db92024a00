#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "src/ringbuffer/doorbell.h"

namespace candor {

// A fixed-size queue of variable-length records, for many producers and one consumer.
//
// Threads: Reserve, Commit, Write and Used are lock-free and async-signal-safe. A producer never
// waits for another, so a signal handler may write while the code that it interrupted is between
// Reserve and Commit. Drain is for the one consumer.
//
// Invariants:
// - `head_` and `tail_` count bytes and only grow; head - tail <= capacity.
// - A record is a header word and a payload, 8-byte aligned, and never wraps: padding fills the
//   end of the storage instead.
// - Free storage is all zero, so a zero header means "reserved, not yet committed". The consumer
//   stops there, and records come out in the order of their reservation.
class Ring {
 public:
  using Bytes = std::span<const std::byte>;

  // `storage` is zeroed, 8-byte aligned and a power of two in size. `consumer` rings once a quarter
  // of it is in use, so that the consumer can sleep long between passes.
  Ring(std::span<std::byte> storage, Doorbell& consumer) : storage_(storage), consumer_(consumer) {}

  // Room for `size` bytes, or null if there is none. An empty ring takes any size up to a quarter
  // of its capacity. Nothing that can block or fault may come before the Commit.
  std::byte* Reserve(size_t size);
  void Commit(std::byte* payload, size_t size);

  // Writes the parts as one record. False if there was no room.
  bool Write(std::initializer_list<Bytes> parts);

  uint64_t Head() const { return head_.load(std::memory_order_acquire); }
  size_t Used() const;
  size_t Capacity() const { return storage_.size(); }

  // Calls `visit(Bytes)` for each committed record reserved before `limit`, an earlier Head().
  // False if it had to stop short, at one that is not committed yet.
  template <typename Visitor>
  bool Drain(uint64_t limit, Visitor&& visit) {
    for (Bytes record = Front(limit); record.data() != nullptr; record = Front(limit)) {
      visit(record);
      Release(record.size());
    }
    return tail_.load(std::memory_order_relaxed) >= limit;
  }

  // Sends an empty ring back to the start of its storage, so that producers go on using the few
  // pages that are in memory and in the caches. For the consumer.
  void Rewind();

 private:
  std::byte* At(uint64_t position) const { return &storage_[position & (storage_.size() - 1)]; }
  Bytes Front(uint64_t limit);
  void Release(size_t size);

  const std::span<std::byte> storage_;
  Doorbell& consumer_;
  alignas(64) std::atomic<uint64_t> head_{0};
  alignas(64) std::atomic<uint64_t> tail_{0};
};

}  // namespace candor
