#include "src/sources/nativemem/native_blocks.h"

#include <utility>

#include "src/base/clock.h"
#include "src/sources/survivor_floor.h"

namespace candor {

void NativeBlocks::Start() {
  const std::lock_guard lock(mutex_);
  for (const Survivor& survivor : std::exchange(at_stop_, {}))
    forgotten_.push_back(survivor.number);
  started_ns_ = NowNs();
  floor_ = 0;
  is_on_ = true;
}

void NativeBlocks::Stop() {
  const std::lock_guard lock(mutex_);
  if (!is_on_.exchange(false)) return;
  at_stop_ = List();
  for (const auto& [address, block] : std::exchange(blocks_, {})) Count(address, -1);
  mappings_.clear();
  has_mappings_ = false;
}

// A count cannot overflow, as 255 of so few blocks would have to share it.
void NativeBlocks::Count(uintptr_t address, int step) {
  const uint64_t hash = Mix(address);
  for (const size_t place : {hash >> kShift, SecondPlace(hash)})
    counts_.at(place).store(counts_.at(place) + step, std::memory_order_relaxed);
}

uint32_t NativeBlocks::Watch(uintptr_t address, size_t mapped_size, AllocationWeight weight,
                             uint32_t labels) {
  if (!is_on_) return 0;
  Survivor value{Event::kNativeLive, 0,      static_cast<double>(weight.bytes),
                 weight.objects,     labels, NowNs()};
  const std::lock_guard lock(mutex_);
  if (!is_on_) return 0;
  // Something that is not hooked has freed it.
  EraseBlock(address);
  if (blocks_.size() + mappings_.size() >= kCapacity) Thin();
  if (!RaiseToFloor(value, floor_, dice_)) return 0;
  value.number = last_number_ = last_number_ % UINT32_MAX + 1;
  if (mapped_size != 0) {
    mappings_.insert_or_assign(address, Mapping{value, mapped_size});
    has_mappings_ = true;
  } else {
    blocks_.emplace(address, value);
    Count(address, 1);
  }
  return value.number;
}

void NativeBlocks::EraseBlock(uintptr_t address) {
  const auto block = blocks_.find(address);
  if (block == blocks_.end()) return;
  lately_forgotten_.push_back(block->second.number);
  blocks_.erase(block);
  Count(address, -1);
}

void NativeBlocks::Free(uintptr_t address) {
  if (!is_on_) return;
  const std::lock_guard lock(mutex_);
  EraseBlock(address);
}

// A mapping that loses its middle goes on as the larger of its ends, for the bytes of both.
void NativeBlocks::Unmap(uintptr_t address, size_t size) {
  if (!is_on_ || !has_mappings_) return;
  const std::lock_guard lock(mutex_);
  const uintptr_t end = address + size;
  auto next = mappings_.upper_bound(address);
  if (next != mappings_.begin()) --next;
  while (next != mappings_.end() && next->first < end) {
    const uintptr_t start = next->first;
    Mapping mapping = next->second;
    const size_t before = std::min(mapping.size, address - std::min(address, start));
    const size_t after = start + mapping.size - std::min(end, start + mapping.size);
    next = before == mapping.size ? std::next(next) : mappings_.erase(next);
    if (before == mapping.size) continue;
    if (before + after == 0) {
      lately_forgotten_.push_back(mapping.value.number);
      continue;
    }
    mapping.value.bytes *= static_cast<double>(before + after) / static_cast<double>(mapping.size);
    mappings_.emplace(before >= after ? start : end,
                      Mapping{mapping.value, std::max(before, after)});
  }
}

void NativeBlocks::Thin() {
  std::vector<double> weights;
  for (const auto& [address, block] : blocks_) weights.push_back(block.bytes);
  for (const auto& [address, mapping] : mappings_) weights.push_back(mapping.value.bytes);
  floor_ = NextFloor(std::move(weights), floor_, kCapacity / 2);
  std::vector<uintptr_t> unlucky;
  for (auto block = blocks_.begin(); block != blocks_.end(); ++block) {
    if (!RaiseToFloor(block.value(), floor_, dice_)) unlucky.push_back(block->first);
  }
  for (const uintptr_t address : unlucky) EraseBlock(address);
  for (auto mapping = mappings_.begin(); mapping != mappings_.end();) {
    const bool stays = RaiseToFloor(mapping->second.value, floor_, dice_);
    if (!stays) lately_forgotten_.push_back(mapping->second.value.number);
    mapping = stays ? std::next(mapping) : mappings_.erase(mapping);
  }
}

std::vector<Survivor> NativeBlocks::List() const {
  constexpr int64_t kMomentNs = 200'000'000;
  const int64_t now_ns = NowNs();
  const int64_t born_by_ns = now_ns - std::min(kMomentNs, (now_ns - started_ns_) / 30);
  std::vector<Survivor> survivors;
  for (const auto& [address, block] : blocks_) survivors.push_back(block);
  for (const auto& [address, mapping] : mappings_) survivors.push_back(mapping.value);
  std::erase_if(survivors, [&](const Survivor& one) { return one.born_ns > born_by_ns; });
  return survivors;
}

std::vector<Survivor> NativeBlocks::Survivors() {
  const std::lock_guard lock(mutex_);
  return is_on_ ? List() : at_stop_;
}

std::vector<uint32_t> NativeBlocks::TakeForgotten() {
  constexpr int64_t kWhileNs = 500'000'000;
  if (!is_on_ || NowNs() - turned_over_ns_ < kWhileNs) return {};
  const std::lock_guard lock(mutex_);
  turned_over_ns_ = NowNs();
  if (blocks_.size() + mappings_.size() < kCapacity / 6) floor_ /= 2;
  return std::exchange(forgotten_, std::exchange(lately_forgotten_, {}));
}

}  // namespace candor
