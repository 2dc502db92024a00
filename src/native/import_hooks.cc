#include "src/native/import_hooks.h"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "src/base/scope_guard.h"

namespace candor {

ImportHooks& TheImportHooks() {
  static auto* const hooks = new ImportHooks;
  return *hooks;
}

// The JVM looks up a library's functions before it calls any, and that takes the loader's lock too.
ImportHooks::ImportHooks()
    : lookups_{{{"dlsym", reinterpret_cast<decltype(LookUp)*>(dlsym), LookUp}},
               [](const ImportSlots& library) { return library.FileName() == "libjvm.so"; }} {}

void* ImportHooks::LookUp(void* handle, const char* name) {
  try {
    if (TheImportHooks().HasNews()) TheImportHooks().Update();
  } catch (const std::exception&) {
    return dlsym(handle, name);  // the next call tries again
  }
  return dlsym(handle, name);
}

bool ImportHooks::Switch(Family& family, bool is_on) {
  {
    const std::lock_guard lock(mutex_);
    family.is_on = is_on;
    families_.insert({&family, &lookups_});
    lookups_.is_on = false;
    lookups_.is_on = std::ranges::any_of(families_, [](Family* one) { return one->is_on.load(); });
    ++version_;
    done_.clear();
  }
  return UpdateElsewhere().wait_for(std::chrono::seconds(2)) == std::future_status::ready;
}

bool ImportHooks::HasNews() {
  const std::lock_guard lock(mutex_);
  return lookups_.is_on && (!seen_ || seen_ != loader_.Count());
}

void ImportHooks::FollowLoads() {
  if (updaters_ == 0 && HasNews()) UpdateElsewhere();
}

std::future<void> ImportHooks::UpdateElsewhere() {
  std::packaged_task<void()> task([this] {
    pthread_setname_np(pthread_self(), "candor-hooks");
    ++updaters_;
    const ScopeGuard done([this] { --updaters_; });
    Update();
  });
  std::future<void> done = task.get_future();
  std::thread(std::move(task)).detach();
  return done;
}

void ImportHooks::Update() {
  const OwnMemory memory;
  const std::optional<Loader::Counts> counts = loader_.Count();
  std::unique_lock lock(mutex_);
  const uint64_t version = version_;
  std::set<std::pair<uintptr_t, uint64_t>> done = done_;
  lock.unlock();

  std::set<std::pair<uintptr_t, uint64_t>> present;
  for (const Load& load : loader_.List(memory)) {
    if (done.contains(*present.emplace(load.record, load.serial).first)) continue;
    const ImportSlots library(loader_, memory, load);
    // The loader allocates for our own thread-local variables.
    if (library.Holds(reinterpret_cast<void*>(LookUp)) || library.FileName().starts_with("ld-"))
      continue;
    const std::lock_guard applying(mutex_);
    for (const Family* const family : families_) Apply(*family, library);
  }
  lock.lock();
  if (version != version_ || present.empty()) return;
  done_ = std::move(present);
  seen_ = counts;
}

void ImportHooks::Apply(const Family& family, const ImportSlots& library) {
  if (!family.is_for(library)) return;
  std::vector<std::pair<void**, const Hook*>> places;
  bool has_other_binding = false;
  library.ForEach([&](const ImportSlots::Slot& slot) {
    const auto hook = std::ranges::find(family.hooks, slot.name, &Hook::name);
    if (hook == family.hooks.end()) return;
    const bool is_usual =
        slot.is_unbound || *slot.place == hook->original || *slot.place == hook->replacement;
    if (is_usual) places.emplace_back(slot.place, &*hook);
    has_other_binding |= !is_usual;
  });
  for (const auto& [place, hook] : places) {
    const bool is_hooked = *place == hook->replacement;
    if (family.is_on ? !is_hooked && !has_other_binding : is_hooked)
      ImportSlots::Write(place, is_hooked ? hook->original : hook->replacement);
  }
}

}  // namespace candor
