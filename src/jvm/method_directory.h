#pragma once

#include <jvmti.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "src/jvm/method_names.h"

namespace candor {

struct PreparedClass {
  std::vector<jmethodID> methods;      // ascending
  std::unique_ptr<CopiedNames> names;  // null for a class that never unloads
};

// Each class is known by the first of its PreparedClass::methods.
struct UnloadedClasses {
  std::vector<jmethodID> first_methods;
};

// Knows, for every primed jmethodID, either its names or that it is safe to ask the JVM for them.
// Never calls the JVM. One thread only.
class MethodDirectory {
 public:
  struct Entry {
    const CopiedNames* names;  // null: the class never unloads
    size_t index;
  };

  void Add(PreparedClass prepared);
  void Remove(const UnloadedClasses& unloaded);
  std::optional<Entry> Find(uintptr_t method) const;
  size_t MemorySize() const;

 private:
  // HotSpot gives a class's methods neighbouring ids, so most classes are one run.
  struct Run {
    const CopiedNames* names;
    uint32_t first_index;
    uint32_t length;
  };
  struct Unloadable {
    std::unique_ptr<CopiedNames> names;
    std::vector<uintptr_t> run_starts;
  };

  std::map<uintptr_t, Run> runs_;
  std::map<jmethodID, Unloadable> unloadable_;
  size_t copied_size_ = 0;
};

}  // namespace candor
