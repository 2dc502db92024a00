#pragma once

#include <algorithm>
#include <array>

#include "src/arch/aarch64/frames.h"
#include "src/arch/aarch64/instructions.h"
#include "src/arch/aarch64/platform.h"

namespace candor::arch {

inline void SetTo(ucontext_t& context, Frame frame) {
  context.uc_mcontext.regs[kDwarfFp] = frame.fp;
  context.uc_mcontext.pc = frame.pc;
  context.uc_mcontext.sp = frame.sp;
}

class Registers {
 public:
  explicit Registers(const void* context)
      : values_(static_cast<const ucontext_t*>(context)->uc_mcontext) {}

  Frame Top() const { return {values_.pc, values_.sp, Get(kDwarfFp)}; }

  void SaveTo(SavedRegisters& saved) const {
    std::ranges::copy(values_.regs, saved.begin());
    saved[kSavedSp] = values_.sp;
    saved[kSavedPc] = values_.pc;
  }

  void ReturnFromStub(const Stack& stack, SavedRegisters& saved) const {
    const Frame top = Top();
    const Frame caller = LooksFrameless(stack, top, {})
                             ? CallerOfFrameless(stack, top)
                             : CallerAbove(stack, ReturnSlotOfFp(top.fp));
    saved[kSavedPc] = caller.pc - 1;
    saved[kSavedSp] = caller.sp;
    saved[kDwarfFp] = caller.fp;
  }

  // The kernel leaves the call's number in x8, and steps back over the instruction to restart it.
  template <typename ReadCode>
  bool EndsSystemCall(ReadCode read) const {
    constexpr uintptr_t kMostCalls = 1024;
    return Get(8) < kMostCalls &&
           (Instruction{read(values_.pc - kInstructionSize)}.IsSystemCall() ||
            Instruction{read(values_.pc)}.IsSystemCall());
  }

  uintptr_t Bytecode() const { return Get(22); }

  // Code that has made a frame has the link register in its record, or has since called something.
  // The stubs for exceptions replace it there, but a single routine shows its prologue.
  bool LooksFrameless(const Stack& stack, Frame frame, StubCode stub) const {
    if (frame.pc != values_.pc || stub.code.Contains(Link())) return false;
    if (stub.frame_size != 0) {
      return !FrameAfter({stub.code.begin, frame.pc}, 2 * kWord).has_record || IsReturn(frame.pc);
    }
    return frame.fp < frame.sp || ReturnAddressAt(stack, ReturnSlotOfFp(frame.fp)) != Link();
  }

  // Only the interrupted code can do without a record.
  Frame CallerOfFrameless(const Stack& /*stack*/, Frame frame) const {
    if (frame.pc != values_.pc) return {};
    return {Link(), frame.sp, frame.fp};
  }

  std::array<Frame, 2> CallersBeforeFrame(const Stack& stack, Frame frame) const {
    return {CallerOfFrameless(stack, frame), CallerAbove(stack, frame.sp + kWord)};
  }

  CompiledTop CallerOfCompiled(const Stack& stack, size_t frame_size,
                               std::optional<AddressRange> prologue_done) const {
    const Frame top = Top();
    const FrameSoFar frame =
        prologue_done ? FrameAfter(*prologue_done, frame_size) : FrameLeftAt(top.pc, frame_size);
    if (!frame.has_record) return {{Link(), top.sp + frame.size, top.fp}, false};
    return {CallerAbove(stack, ReturnSlotOfSize(top.sp, frame.size)),
            !prologue_done && frame.size == frame_size};
  }

  // The frame pointer is set last, so it meets the stack pointer only on the way out.
  Frame CallerOfHalfBuilt(const Stack& stack) const {
    const Frame top = Top();
    Frame caller = CallerAbove(stack, ReturnSlotOfFp(top.fp));
    const uintptr_t kept = stack.At(top.fp, kCallerSpSlot);
    caller.sp = kept != 0 ? kept : Get(kExpressionStack);
    return caller;
  }

  // The return address stays in its register, and only the caller's sp moves about.
  static constexpr size_t kWaysIn = 3;
  std::array<Frame, 5> CallersInTransit(const Stack& /*stack*/) const {
    const Frame top = Top();
    const auto with = [&](uintptr_t sp) { return Frame{Link(), sp, top.fp}; };
    return {with(Get(13)), with(Get(19)), with(top.sp), with(Get(kExpressionStack)), with(Get(9))};
  }

  Frame CallerOfReturnInHand() const { return {Link(), values_.sp, Get(kDwarfFp)}; }
  uintptr_t ReturnSlotOfPatchingAdapter() const { return ReturnSlotOfFp(Get(kDwarfFp)); }

 private:
  static constexpr int kExpressionStack = 20;

  uintptr_t Get(int number) const { return values_.regs[number]; }
  uintptr_t Link() const { return WithoutSignature(Get(kDwarfReturnAddress)); }

  const mcontext_t& values_;
};

}  // namespace candor::arch
