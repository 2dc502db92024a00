#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "src/arch/arch.h"
#include "src/ringbuffer/ring.h"

namespace candor {

// Carries a method's names to the processor, ahead of the first sample that has the method.
//
// Whoever takes a sample copies the names, for a method that is on a stack cannot unload. So Candor
// needs no reference to any class, and keeps nothing of methods that are never sampled.
//
// A method is known by a key: its jmethodID or, if it has none, a number that the walker makes up.
// The processor forgets names by generations, and each generation has them sent anew.
//
// Lock-free and async-signal-safe.
class NameFeed {
 public:
  // Keys have 48 bits. A jmethodID is an aligned address or a small number, so none has both the
  // highest and the lowest.
  static constexpr uintptr_t kEndOfKeys = uintptr_t{1} << 48;
  static_assert(kEndOfKeys >= arch::kEndOfUsualAddresses,
                "a jmethodID could be too long for a key");
  static constexpr uintptr_t MadeUp(uint64_t hash) {
    return hash % kEndOfKeys | kEndOfKeys / 2 | 1;
  }
  static constexpr bool IsMadeUp(uintptr_t key) { return MadeUp(key) == key; }
  // The walker's key for a version that runs on after a redefinition has this bit, its others not.
  static constexpr uintptr_t kOldVersion = 2;
  static constexpr bool IsOldVersion(uintptr_t key) {
    return IsMadeUp(key) && (key & kOldVersion) != 0;
  }
  static constexpr bool IsId(uintptr_t key) { return key != 0 && !IsMadeUp(key); }

  enum class LineFormat : uint16_t {
    kEntries,  // of type LineEntry
    kPacked,   // as HotSpot keeps them, perhaps with other bytes after their end
    kPackedWithoutZeros,
  };
  // In modified UTF-8. The class is spelled as in a class file, or as in a signature.
  struct Names {
    Ring::Bytes holder, name, signature, lines;
    LineFormat line_format;
  };
  // A record is this, then the four parts of Names.
  struct Head {
    uintptr_t key;
    uint16_t holder_size, name_size, signature_size;
    LineFormat line_format;
  };

  // Before any sample. Until then names go nowhere.
  void Connect(Ring& ring) { ring_ = &ring; }

  // Whether this generation has been sent the names. It can forget that, but not imagine it.
  bool Has(uintptr_t key) const;

  // False if the ring is full.
  bool Send(uintptr_t key, const Names& names);
  uint32_t SentCount() const { return sent_count_.load(std::memory_order_relaxed); }

  // The generation, in bits that no key or address has, and without the very highest. A cache that
  // mixes this into its keys need not ask Has about what it finds.
  uint64_t Stamp() const { return uint64_t{generation_.load() & 0x7fff} << 48; }
  void BeginGeneration() { ++generation_; }

 private:
  static constexpr int kBucketBits = 12;
  struct alignas(64) Bucket {
    std::array<std::atomic<uint64_t>, 8> stamped_keys{};
  };

  static size_t BucketOf(uintptr_t key) { return (key * 0x9e3779b97f4a7c15) >> (64 - kBucketBits); }
  void Remember(uintptr_t key, uint64_t stamp);

  Ring* ring_ = nullptr;
  std::atomic<uint32_t> generation_{0};
  alignas(64) std::atomic<uint32_t> sent_count_{0};
  std::array<Bucket, size_t{1} << kBucketBits> sent_{};
};

NameFeed& TheNameFeed();

}  // namespace candor
