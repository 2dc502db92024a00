#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "src/jvm/vm_layout.h"

namespace candor {

// The names of the code that the JVM generates besides methods: intrinsics, adapters, dispatch and
// runtime stubs. Its tables do not tell them, but the DynamicCodeGenerated event does. Thread-safe.
class StubNames {
 public:
  void Add(std::string_view name, uintptr_t start, size_t size);

  // For a replay of earlier events, which names each stub before the blob that holds it.
  void AddUnlessKnown(std::string_view name, uintptr_t start, size_t size);

  // Empty if there is no stub at that address. The text lives as long as this object.
  std::string_view At(uintptr_t address) const;

  // A stub that has one of these names, or an empty range.
  AddressRange Find(std::initializer_list<std::string_view> names) const;

  size_t MemorySize() const;

 private:
  struct Stub {
    uintptr_t end;
    std::string_view name;
  };

  mutable std::mutex mutex_;
  std::set<std::string, std::less<>> names_;
  std::map<uintptr_t, Stub> stubs_;  // by start; none overlap, so the code cache bounds them
};

}  // namespace candor
