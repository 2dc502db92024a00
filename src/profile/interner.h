#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace candor {

// Spreads the bits of a key. Pointers and small integers hash to themselves in the standard
// library, which crowds a table whose size is a power of two.
struct MixBits {
  size_t operator()(uint64_t key) const {
    key *= 0x9e3779b97f4a7c15;
    return key ^ (key >> 32);
  }
};

// Numbers distinct values from zero, in the order of their first arrival.
template <typename T, typename Hash = std::hash<T>>
class Interner {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  uint32_t Find(const T& value) const { return slots_[SlotOf(value)]; }

  uint32_t Intern(const T& value) {
    const size_t slot = SlotOf(value);
    if (slots_[slot] != kAbsent) return slots_[slot];
    const auto id = static_cast<uint32_t>(values_.size());
    values_.push_back(value);
    slots_[slot] = id;
    if (values_.size() * 2 > slots_.size()) Grow();
    return id;
  }

  const T& operator[](uint32_t id) const { return values_[id]; }
  const std::vector<T>& Values() const { return values_; }
  size_t Size() const { return values_.size(); }

  // Leaves out what the values point to.
  size_t MemorySize() const {
    return values_.size() * sizeof(T) + slots_.size() * sizeof(uint32_t);
  }

 private:
  size_t SlotOf(const T& value) const {
    const size_t mask = slots_.size() - 1;
    size_t slot = Hash{}(value)&mask;
    while (slots_[slot] != kAbsent && !(values_[slots_[slot]] == value)) slot = (slot + 1) & mask;
    return slot;
  }

  void Grow() {
    slots_ = std::vector<uint32_t>(slots_.size() * 2, kAbsent);
    for (uint32_t id = 0; id < values_.size(); ++id) slots_[SlotOf(values_[id])] = id;
  }

  std::vector<T> values_;
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(16, kAbsent);
};

}  // namespace candor
