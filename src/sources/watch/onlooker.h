#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "src/signal/stack_request.h"
#include "src/sources/source_host.h"
#include "src/sources/watch/roster.h"

namespace candor {

// Another thread's Java stack, in the form that OwnStack gives. It lasts until the reader's next.
struct SeenStack {
  std::span<const RawFrame> frames;
  Outcome outcome = Outcome::kWhole;
  ThreadState state = ThreadState::kRunning;
  bool is_in_native = false;
  uint32_t labels = 0;
};

// Reads the stacks of platform threads, and of the virtual threads on them, without a safepoint and
// without calling the JVM. For one thread at a time. Never destroyed, as a handler may write to it.
class Onlooker {
 public:
  explicit Onlooker(SourceHost& host) : host_(host) {}

  // Nothing if it runs Java code, or has moved.
  std::optional<SeenStack> FromOutside(Member& member);

  // Signals a thread that runs Java code. Nothing unless `holds` was true of the thread as it was
  // seen; that is asked within microseconds, or while the thread waits for a core.
  std::optional<SeenStack> Anyhow(Member& member, const std::function<bool()>& holds);

 private:
  std::span<RawFrame> Room();
  std::optional<SeenStack> FromInside(Member& member, const std::function<bool()>& holds);
  std::span<const RawFrame> Plain(size_t count);

  SourceHost& host_;
  std::vector<RawFrame> frames_;
  StackRequest request_;
};

}  // namespace candor
