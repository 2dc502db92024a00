#include "src/ringbuffer/ring.h"

#include <cstring>

namespace candor {
namespace {

constexpr size_t kHeaderSize = sizeof(uint64_t);
constexpr uint64_t kRecord = uint64_t{1} << 63;
constexpr uint64_t kPadding = uint64_t{1} << 62;
constexpr uint64_t kSizeMask = kPadding - 1;

size_t Footprint(size_t payload_size) { return kHeaderSize + ((payload_size + 7) & ~size_t{7}); }

std::atomic_ref<uint64_t> Header(std::byte* record) {
  return std::atomic_ref(*reinterpret_cast<uint64_t*>(record));
}

}  // namespace

std::byte* Ring::Reserve(size_t size) {
  if (size > Capacity()) return nullptr;
  const size_t footprint = Footprint(size);
  uint64_t head = 0;
  size_t padding = 0;
  do {
    // Acquire: the consumer zeroed what it released. Read first, so that it cannot pass `head`.
    const uint64_t tail = tail_.load(std::memory_order_acquire);
    head = head_.load(std::memory_order_relaxed);
    const size_t to_end = Capacity() - (head & (Capacity() - 1));
    padding = footprint > to_end ? to_end : 0;
    if (head + padding + footprint - tail > Capacity()) return nullptr;
    // Release: a consumer that sees this head also sees what the producer sent it by other ways.
  } while (!head_.compare_exchange_weak(head, head + padding + footprint, std::memory_order_release,
                                        std::memory_order_relaxed));
  if (padding > 0) {
    Header(At(head)).store(kPadding | (padding - kHeaderSize), std::memory_order_release);
  }
  return At(head + padding) + kHeaderSize;
}

void Ring::Commit(std::byte* payload, size_t size) {
  Header(payload - kHeaderSize).store(kRecord | size, std::memory_order_release);
  if (Used() >= Capacity() / 4) consumer_.Ring();
}

bool Ring::Write(std::initializer_list<Bytes> parts) {
  size_t size = 0;
  for (const Bytes part : parts) size += part.size();
  std::byte* const payload = Reserve(size);
  if (payload == nullptr) return false;
  std::byte* next = payload;
  for (const Bytes part : parts) {
    if (!part.empty()) std::memcpy(next, part.data(), part.size());
    next += part.size();
  }
  Commit(payload, size);
  return true;
}

size_t Ring::Used() const {
  const uint64_t tail = tail_.load(std::memory_order_acquire);
  return head_.load(std::memory_order_relaxed) - tail;
}

void Ring::Rewind() {
  uint64_t position = tail_.load(std::memory_order_relaxed);
  const size_t offset = position & (Capacity() - 1);
  // Until the tail follows, producers have only `offset` bytes of room.
  if (offset < Capacity() / 16) return;
  const uint64_t start = position - offset + Capacity();
  if (head_.compare_exchange_strong(position, start, std::memory_order_relaxed)) {
    tail_.store(start, std::memory_order_release);
  }
}

Ring::Bytes Ring::Front(uint64_t limit) {
  for (uint64_t tail = 0; (tail = tail_.load(std::memory_order_relaxed)) < limit;) {
    const uint64_t header = Header(At(tail)).load(std::memory_order_acquire);
    if (header == 0) break;
    if ((header & kRecord) != 0) return {At(tail) + kHeaderSize, header & kSizeMask};
    Release(header & kSizeMask);
  }
  return {};
}

void Ring::Release(size_t size) {
  const uint64_t tail = tail_.load(std::memory_order_relaxed);
  std::memset(At(tail), 0, Footprint(size));
  tail_.store(tail + Footprint(size), std::memory_order_release);
}

}  // namespace candor
