#pragma once

#include <jvmti.h>

#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "src/jvm/method_names.h"

namespace candor {

struct PreparedClass {
  size_t MemorySize() const;

  std::vector<jmethodID> methods;
  std::vector<MethodNames> names{};  // one for each method, or none if the class never unloads
};

// Knows the names of the methods that samples have had lately, from the NameFeed. For the others,
// as on a JVM without the table walker, it knows which ids are safe to ask the JVM about. It
// assumes nothing of an id's value. One thread only.
class MethodDirectory {
 public:
  using Describer = std::function<std::optional<MethodNames>(jmethodID)>;

  // `describe` is given only the ids of classes that never unload, unless it takes any.
  void SetDescriber(Describer describe, bool takes_any_id = false);

  // Names fill at most a quarter of `memory`.
  void SetLimit(size_t memory) { generation_limit_ = memory / 8; }

  void Add(PreparedClass prepared);
  void AddFromFeed(Ring::Bytes record);

  // Good until the next call of any method. Null if the method has no known name.
  const MethodNames* Find(uintptr_t key);

  // Once a generation is full or a minute old, forgets the one before it and returns true. Call it
  // between batches of samples.
  bool TurnOverIfDue(int64_t now_ns, bool is_forced = false);

  size_t MemorySize() const;

 private:
  struct Shelf {
    const MethodNames* Put(uintptr_t key, MethodNames&& names);

    std::unordered_map<uintptr_t, MethodNames> by_key;
    size_t size = 0;
  };
  // Ids that are made together tend to lie close together.
  static constexpr size_t kIdsInBlock = 512;

  bool MayAskAbout(uintptr_t key) const;

  Describer describe_;
  bool takes_any_id_ = false;
  size_t generation_limit_ = SIZE_MAX;
  int64_t turned_over_ns_ = 0;
  Shelf current_;
  Shelf previous_;
  Shelf prepared_;
  std::unordered_map<uintptr_t, std::bitset<kIdsInBlock>> permanent_ids_;
};

}  // namespace candor
