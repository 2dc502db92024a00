#include "src/profile/locks.h"

#include <algorithm>
#include <initializer_list>

namespace candor {
namespace {

bool EndsWithAny(std::string_view name, std::initializer_list<std::string_view> ends) {
  return std::ranges::any_of(ends, [&](std::string_view end) { return name.ends_with(end); });
}

// `a.ReentrantLock$FairSync` is a part of `a.ReentrantLock`.
std::string_view WithoutSync(std::string_view type_name) {
  return type_name.ends_with("Sync") ? type_name.substr(0, type_name.rfind('$')) : type_name;
}

bool IsIn(std::string_view method, std::string_view class_of_locks_package) {
  constexpr std::string_view kPackage = "java/util/concurrent/locks/";
  return method.starts_with(kPackage) &&
         method.substr(kPackage.size(), method.rfind('.') - kPackage.size()) ==
             class_of_locks_package;
}

bool IsInSynchronizer(std::string_view method) {
  return IsIn(method, "AbstractQueuedSynchronizer") ||
         IsIn(method, "AbstractQueuedLongSynchronizer");
}

bool AcquiresLock(const NextMethod& next) {
  std::string method = next();
  while (IsParkMethod(method) || IsIn(method, "LockSupport")) method = next();
  if (!IsInSynchronizer(method)) return IsIn(method, "StampedLock");
  bool is_shared = false;
  for (; IsInSynchronizer(method); method = next()) {
    is_shared |= method.find("Shared") != std::string::npos;
  }
  return !is_shared || EndsWithAny(method, {".lock", ".lockInterruptibly", ".tryLock"});
}

}  // namespace

bool IsLockWait(std::string_view blocker_class, const NextMethod& next) {
  const std::string_view name = WithoutSync(blocker_class);
  if (EndsWithAny(name, {"Lock", "Mutex", "Semaphore"})) return true;
  return !EndsWithAny(name, {"Latch", "Future", "Promise"}) && AcquiresLock(next);
}

bool IsParkMethod(std::string_view method) {
  return method == "jdk/internal/misc/Unsafe.park" || method == "sun/misc/Unsafe.park";
}

}  // namespace candor
