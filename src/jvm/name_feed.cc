#include "src/jvm/name_feed.h"

#include <algorithm>
#include <cstring>

#include "src/jvm/vm_layout.h"

namespace candor {
namespace {

constinit NameFeed the_feed;

}  // namespace

NameFeed& TheNameFeed() { return the_feed; }

bool NameFeed::Has(uintptr_t key) const {
  const uint64_t wanted = key | Stamp();
  return key != 0 && std::ranges::any_of(sent_[BucketOf(key)].stamped_keys, [&](const auto& slot) {
           return slot.load(std::memory_order_acquire) == wanted;
         });
}

bool NameFeed::Send(uintptr_t key, const Names& names) {
  if (ring_ == nullptr) return true;
  const uint64_t stamp = Stamp();
  const auto size_of = [](Ring::Bytes text) {
    return static_cast<uint16_t>(std::min<size_t>(text.size(), UINT16_MAX));
  };
  const Head head{key, size_of(names.holder), size_of(names.name), size_of(names.signature),
                  names.line_format};
  const std::array parts{names.holder.first(head.holder_size), names.name.first(head.name_size),
                         names.signature.first(head.signature_size), names.lines};
  size_t size = sizeof(head);
  for (const Ring::Bytes part : parts) size += part.size();
  std::byte* const record = ring_->Reserve(size);
  if (record == nullptr) return false;
  std::memcpy(record, &head, sizeof(head));
  std::byte* next = record + sizeof(head);
  for (const Ring::Bytes part : parts) {
    for (const std::byte& byte : part)
      *next++ = PeekGuess<std::byte>(reinterpret_cast<uintptr_t>(&byte));
  }
  ring_->Commit(record, size);
  Remember(key, stamp);
  return true;
}

void NameFeed::Remember(uintptr_t key, uint64_t stamp) {
  auto& slots = sent_[BucketOf(key)].stamped_keys;
  const uint32_t turn = sent_count_.fetch_add(1, std::memory_order_relaxed);
  auto* slot = std::ranges::find_if(slots, [&](const auto& candidate) {
    const uint64_t held = candidate.load(std::memory_order_relaxed);
    return held == 0 || (held ^ stamp) >= kEndOfKeys;
  });
  if (slot == slots.end()) slot = &slots[turn % slots.size()];
  // Release: a sample that relies on this comes after the record.
  slot->store(key | stamp, std::memory_order_release);
}

}  // namespace candor
