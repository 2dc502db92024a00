#pragma once

#include <functional>
#include <string>
#include <string_view>

// What counts as waiting for a lock, for the agent and for the reader of JFR alike. Threads also
// park to wait for a condition, a latch, a future or work. Pure; callable from any thread.
namespace candor {

// Gives the methods of a stack one by one, from the innermost, as `java/util/HashMap.put`; then "".
using NextMethod = std::function<std::string()>;

// Whether a thread that parks on an object of this class, in that stack, waits for a lock. It does
// if the class is named as a lock, a mutex or a semaphore, as the JDK's are, or is the `Sync` of
// one. Any other AbstractQueuedSynchronizer is a lock if it is acquired exclusively, or through the
// methods of Lock: a latch or a future lets all its waiters through, and so is acquired in shared
// mode. `next` is called only if the class does not decide.
bool IsLockWait(std::string_view blocker_class, const NextMethod& next);

// Whether this is the native method in which threads park.
bool IsParkMethod(std::string_view method);

}  // namespace candor
