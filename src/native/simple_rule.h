#pragma once

#include <cstdint>
#include <cstring>

#include "src/native/native_stack.h"

namespace candor {

// Nearly every unwind rule needs only the stack and frame pointers, and then libunwind is not
// needed to apply it.
struct SimpleRule {
  bool is_from_fp = false;   // the frame's address; otherwise from the stack pointer
  int32_t frame_offset = 0;  // that address is the caller's stack pointer
  int32_t return_at = 0;     // this and the next are from that address
  int32_t fp_at = 0;         // zero if the register keeps its value
};

// Follows such rules through a copy of a stack.
class SimpleCursor {
 public:
  explicit SimpleCursor(const NativeStack& stack)
      : stack_(stack),
        pc_(stack.registers[arch::kSavedPc]),
        sp_(stack.registers[arch::kSavedSp]),
        fp_(stack.registers[arch::kSavedByDwarfNumber[arch::kDwarfFp]]) {}

  uintptr_t Pc() const { return arch::WithoutSignature(pc_); }
  uintptr_t Sp() const { return sp_; }
  uintptr_t Fp() const { return fp_; }

  // Moves to the caller. False if that is not in the copy.
  bool Apply(const SimpleRule& rule) {
    sp_ = (rule.is_from_fp ? fp_ : sp_) + rule.frame_offset;
    return Read(sp_ + rule.return_at, pc_) && pc_ != 0 &&
           (rule.fp_at == 0 || Read(sp_ + rule.fp_at, fp_));
  }

 private:
  bool Read(uintptr_t address, uintptr_t& word) const {
    const uintptr_t at = address - stack_.start;
    if (at >= stack_.bytes.size() || stack_.bytes.size() - at < sizeof(word)) return false;
    std::memcpy(&word, &stack_.bytes[at], sizeof(word));
    return true;
  }

  const NativeStack& stack_;
  uintptr_t pc_, sp_, fp_;
};

}  // namespace candor
