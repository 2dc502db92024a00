#include "src/jvm/stub_names.h"

#include <algorithm>

namespace candor {
namespace {

constexpr size_t kMostNames = 4096;

// Adapters carry their signature and address: `I2C/C2I adapters(0xab)@0x7f01`. What older JDKs call
// `fence` is `Stub Generator fence_stub` in JDK 26, and `fence_stub (stub gen)` in 27.
std::string_view WithoutDetails(std::string_view name) {
  constexpr std::string_view kPrefix = "Stub Generator ";
  if (name.starts_with(kPrefix) || name.ends_with("(stub gen)")) {
    if (name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
    name = name.substr(0, name.substr(0, name.find('(')).rfind("_stub"));
  }
  name = name.substr(0, name.find('('));
  return name.substr(0, name.find_last_not_of(' ') + 1);
}

}  // namespace

void StubNames::Add(std::string_view name, uintptr_t start, size_t size) {
  if (size == 0) return;
  name = WithoutDetails(name);
  const std::lock_guard lock(mutex_);
  // What overlaps has been freed.
  auto first = stubs_.lower_bound(start);
  if (first != stubs_.begin() && std::prev(first)->second.end > start) --first;
  stubs_.erase(first, stubs_.lower_bound(start + size));
  if (names_.size() >= kMostNames && !names_.contains(name)) return;
  stubs_[start] = {start + size, *names_.emplace(name).first};
}

void StubNames::AddUnlessKnown(std::string_view name, uintptr_t start, size_t size) {
  {
    const std::lock_guard lock(mutex_);
    const auto after = stubs_.lower_bound(start + size);
    if (after != stubs_.begin() && std::prev(after)->second.end > start) return;
  }
  Add(name, start, size);
}

std::string_view StubNames::At(uintptr_t address) const {
  const std::lock_guard lock(mutex_);
  const auto after = stubs_.upper_bound(address);
  if (after == stubs_.begin() || std::prev(after)->second.end <= address) return {};
  return std::prev(after)->second.name;
}

AddressRange StubNames::Find(std::initializer_list<std::string_view> names) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [start, stub] : stubs_) {
    if (std::ranges::count(names, stub.name) > 0) return {start, stub.end};
  }
  return {};
}

size_t StubNames::MemorySize() const {
  constexpr size_t kTreeNode = 80;
  const std::lock_guard lock(mutex_);
  return (names_.size() + stubs_.size()) * kTreeNode;
}

}  // namespace candor
