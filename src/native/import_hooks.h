#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "src/native/import_slots.h"

namespace candor {

// Has libraries call functions of ours in the place of some that they import, also those that are
// loaded later. Thread-safe, and never destroyed: a thread can be inside a hook for good.
class ImportHooks {
 public:
  struct Hook {
    template <typename Function>
    Hook(std::string_view symbol, Function* usual, Function* own)
        : name(symbol),
          original(reinterpret_cast<void*>(usual)),
          replacement(reinterpret_cast<void*>(own)) {}

    std::string_view name;
    void* original;  // which `replacement` calls
    void* replacement;
  };

  // A library that has bound any of them to some other function gets none.
  struct Family {
    std::vector<Hook> hooks;
    std::function<bool(const ImportSlots&)> is_for;
    std::atomic<bool> is_on{false};
  };

  // Each waits for up to two seconds, and returns whether that was enough. A family must outlive
  // this.
  bool Install(Family& family) { return Switch(family, true); }
  bool Remove(Family& family) { return Switch(family, false); }

  // For calling often. It does not wait.
  void FollowLoads();

 private:
  friend ImportHooks& TheImportHooks();
  ImportHooks();

  static void* LookUp(void* handle, const char* name);

  bool Switch(Family& family, bool is_on);
  bool HasNews();
  std::future<void> UpdateElsewhere();
  void Update();
  static void Apply(const Family& family, const ImportSlots& library);

  const Loader loader_;
  Family lookups_;
  std::atomic<int> updaters_{0};

  std::mutex mutex_;  // never held while the loader is called
  std::set<Family*> families_;
  uint64_t version_ = 0;
  std::set<std::pair<uintptr_t, uint64_t>> done_;  // the records and serials that have this version
  std::optional<Loader::Counts> seen_;
};

ImportHooks& TheImportHooks();

}  // namespace candor
