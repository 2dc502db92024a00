#pragma once

#include <functional>
#include <string>
#include <vector>

#include "src/native/native_unwinder.h"

namespace candor {

// What the signal handler would copy of the current thread.
struct Snapshot {
  arch::SavedRegisters registers{};
  uintptr_t start = 0;
  std::vector<std::byte> bytes;
  int64_t time_ns = 0;

  static Snapshot Of(const ucontext_t& context);

  // A callback that fills the Snapshot that it is given. Its own frame is the leaf.
  static void Take(void* snapshot);

  NativeStack Stack() const { return {registers, start, bytes, time_ns}; }
};

using Why = NativeUnwinder::End::Why;

struct Trace {
  NativeUnwinder::End end;
  std::vector<NativeFrame> frames;
  std::vector<std::string> functions;
  std::vector<std::string> libraries;

  // The functions of the frames in one library.
  std::vector<std::string> In(const std::string& library) const;
};

// Whatever the tests unwind is also unwound by libunwind alone.
void ExpectSameAsLibunwind(NativeUnwinder& unwinder, const Snapshot& snapshot);

Trace TraceOf(NativeUnwinder& unwinder, const Snapshot& snapshot);

// Runs `work` on a new thread, whose stack is short and has a known end.
void OnNewThread(const std::function<void()>& work);

}  // namespace candor
