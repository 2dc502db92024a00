#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "src/record/zeroed_pages.h"

namespace candor {

struct TracedMethod {
  static constexpr int64_t kOff = -1;

  explicit TracedMethod(std::string full_name) : name(std::move(full_name)) {}

  const std::string name;  // com/shop/Cart.add(I)V
  std::atomic<int64_t> threshold_ns{kOff};
  std::atomic<bool> has_histogram{false};
};

// Numbers the methods that have ever been traced. A number holds for good, since code that has it
// can run on after its class was put back. Thread-safe.
class TracedMethods {
 public:
  static constexpr uint32_t kMost = 100'000;
  static constexpr uint32_t kProbe = 0;  // the hook class's own

  TracedMethods() { Number(""); }

  // Nothing once there are kMost.
  std::optional<uint32_t> Number(const std::string& name) {
    const std::lock_guard lock(mutex_);
    if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
    const auto id = static_cast<uint32_t>(methods_.size());
    if (id == kMost) return std::nullopt;
    TracedMethod& method = methods_.emplace_back(name);
    numbers_.emplace(method.name, id);
    Slot(id) = &method;
    constexpr size_t kNodes = 128;
    size_ += kNodes + name.size();
    return id;
  }

  std::optional<uint32_t> Find(const std::string& name) {
    const std::lock_guard lock(mutex_);
    const auto known = numbers_.find(name);
    return known == numbers_.end() ? std::nullopt : std::optional(known->second);
  }

  // Lock-free. Null for a number that was never given.
  TracedMethod* At(uint32_t id) const { return id < kMost ? Slot(id).load() : nullptr; }

  void SwitchAllOff() {
    const std::lock_guard lock(mutex_);
    for (TracedMethod& method : methods_) method.threshold_ns = TracedMethod::kOff;
  }

  size_t MemorySize() const { return size_; }

 private:
  std::atomic<TracedMethod*>& Slot(uint32_t id) const {
    return reinterpret_cast<std::atomic<TracedMethod*>*>(slots_.Bytes().data())[id];
  }

  std::mutex mutex_;
  std::deque<TracedMethod> methods_;
  std::unordered_map<std::string_view, uint32_t> numbers_;
  ZeroedPages slots_{kMost * sizeof(void*)};
  std::atomic<size_t> size_{0};
};

}  // namespace candor
