#pragma once

#include "src/base/address.h"

// The terms in which every processor's folder answers.
namespace candor::arch {

// Where a frame stands. `sp` is the frame's own, before any callee made room for arguments.
struct Frame {
  uintptr_t pc = 0;
  uintptr_t sp = 0;
  uintptr_t fp = 0;
};

// The part of the interrupted thread's stack that is in use.
class Stack {
 public:
  explicit Stack(AddressRange live) : live_(live) {}

  bool Holds(uintptr_t address) const { return address % kWord == 0 && live_.Contains(address); }

  // The word `slot` words above `address`, or zero outside the stack.
  uintptr_t At(uintptr_t address, ptrdiff_t slot = 0) const {
    address += slot * kWord;
    return Holds(address) ? PeekGuess<uintptr_t>(address) : 0;
  }

 private:
  AddressRange live_;
};

struct Call {
  // Java code is never called by an absolute address.
  bool MayEnterJava(const AddressRange& code_cache) const {
    return !is_absolute && (target == 0 || code_cache.Contains(target));
  }

  uintptr_t target;  // zero if only a register knew it
  bool is_absolute;
};

struct StubCode {
  AddressRange code;
  size_t frame_size;  // zero if it has no frame, or is many routines
};

struct CompiledTop {
  Frame caller;
  bool has_frame;
};

}  // namespace candor::arch
