#pragma once

#include <cstdint>
#include <vector>

#include "src/profile/interner.h"

namespace candor {

using FrameId = uint32_t;
using StackId = uint32_t;

// A set of call stacks that share their common roots. A stack is its caller's stack and one more
// frame, and has a higher id than its caller's.
class StackTree {
 public:
  static constexpr StackId kEmpty = 0;

  StackTree() { nodes_.Intern(Key(UINT32_MAX, 0)); }

  StackId Push(StackId caller, FrameId frame) { return nodes_.Intern(Key(caller, frame)); }

  // Neither is for kEmpty.
  StackId Caller(StackId stack) const { return static_cast<StackId>(nodes_[stack] >> 32); }
  FrameId Leaf(StackId stack) const { return static_cast<FrameId>(nodes_[stack]); }

  // Root first.
  std::vector<FrameId> Frames(StackId stack) const;

  // One more than the highest id.
  size_t Size() const { return nodes_.Size(); }
  size_t MemorySize() const { return nodes_.MemorySize(); }

 private:
  using Nodes = Interner<uint64_t, MixBits>;
  static uint64_t Key(StackId caller, FrameId frame) { return (uint64_t{caller} << 32) | frame; }

  Nodes nodes_;
};

}  // namespace candor
