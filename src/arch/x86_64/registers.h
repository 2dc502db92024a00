#pragma once

#include <algorithm>
#include <array>

#include "src/arch/x86_64/frames.h"
#include "src/arch/x86_64/instructions.h"
#include "src/arch/x86_64/platform.h"

namespace candor::arch {

// As if a signal had come there.
inline void SetTo(ucontext_t& context, Frame frame) {
  context.uc_mcontext.gregs[REG_RBP] = static_cast<greg_t>(frame.fp);
  context.uc_mcontext.gregs[REG_RIP] = static_cast<greg_t>(frame.pc);
  context.uc_mcontext.gregs[REG_RSP] = static_cast<greg_t>(frame.sp);
}

// Of the thread that a signal interrupted. Whatever looks for a return address that may not have
// reached the stack yet is a member, since other processors keep that in a register.
class Registers {
 public:
  explicit Registers(const void* context)
      : values_(static_cast<const ucontext_t*>(context)->uc_mcontext.gregs) {}

  Frame Top() const { return {Get(REG_RIP), Get(REG_RSP), Get(REG_RBP)}; }

  void SaveTo(SavedRegisters& saved) const { std::copy_n(values_, saved.size(), saved.begin()); }

  // Makes `saved` those of the native code that called the interrupted stub, at its call.
  void ReturnFromStub(const Stack& stack, SavedRegisters& saved) const {
    const Frame top = Top();
    const bool has_frame = !LooksFrameless(stack, top, {});
    const Frame caller = CallerAbove(stack, has_frame ? ReturnSlotOfFp(top.fp) : top.sp);
    saved[REG_RIP] = caller.pc - 1;
    saved[REG_RSP] = caller.sp;
    if (has_frame) saved[REG_RBP] = caller.fp;
  }

  // The instruction leaves its return address in rcx; the kernel steps back over it to restart.
  // Other processors need `read`, which gives four bytes of code or, if they cannot be read, zero.
  template <typename ReadCode>
  bool EndsSystemCall(ReadCode /*read*/) const {
    return Get(REG_RCX) - Get(REG_RIP) <= 2;
  }

  // Where the interpreter is in its method.
  uintptr_t Bytecode() const { return Get(REG_R13); }

  // Whether generated code seems to have made no frame. It calls with the stack aligned to 16
  // bytes, and the call pushes eight.
  bool LooksFrameless(const Stack& /*stack*/, Frame frame, StubCode /*stub*/) const {
    return frame.sp % 16 != 0;
  }

  // For code that has pushed nothing.
  Frame CallerOfFrameless(const Stack& stack, Frame frame) const {
    return CallerAbove(stack, frame.sp, frame.fp);
  }

  // For code that has no frame, or has only begun to make one.
  std::array<Frame, 2> CallersBeforeFrame(const Stack& stack, Frame frame) const {
    return {CallerOfFrameless(stack, frame), CallerAbove(stack, frame.sp + kWord, frame.fp)};
  }

  // Where the caller of an interrupted nmethod should be. Its prologue is `push rbp; [mov rbp,
  // rsp;] sub rsp, N` or `sub rsp, N; mov [rsp + N], rbp`, and its epilogue `add rsp, N; pop rbp`,
  // so the stack is out of alignment exactly when it has no frame at all.
  CompiledTop CallerOfCompiled(const Stack& stack, size_t frame_size,
                               std::optional<AddressRange> prologue_done) const {
    const bool in_prologue = prologue_done.has_value();
    const Frame top = Top();
    if (LooksFrameless(stack, top, {})) return {{stack.At(top.sp), top.sp + kWord, top.fp}, false};
    const bool has_only_fp =
        CodeIs(top.pc, {0x5d}) ||
        (in_prologue && (CodeIs(top.pc, {0x48, 0x83, 0xec}) || CodeIs(top.pc, {0x48, 0x81, 0xec}) ||
                         CodeIs(top.pc, {0x48, 0x8b, 0xec}) || CodeIs(top.pc, {0x48, 0x89, 0xe5})));
    Frame caller =
        CallerAbove(stack, ReturnSlotOfSize(top.sp, has_only_fp ? 2 * kWord : frame_size));
    if (in_prologue && (CodeIs(top.pc, {0x48, 0x89, 0x6c}) || CodeIs(top.pc, {0x48, 0x89, 0xac}))) {
      caller.fp = top.fp;
    }
    return {caller, !has_only_fp && !in_prologue};
  }

  // For the interpreter, when it has set the frame pointer but not filled the frame.
  Frame CallerOfHalfBuilt(const Stack& stack) const {
    const Frame top = Top();
    Frame caller = CallerAbove(stack, ReturnSlotOfFp(top.fp));
    caller.sp = top.fp == top.sp ? Get(REG_R13) : stack.At(top.fp, kCallerSpSlot);
    return caller;
  }

  // Where the caller may be while an adapter or the interpreter moves the return address about,
  // most likely first. The first kWaysIn are for entering a method, the rest for leaving it.
  static constexpr size_t kWaysIn = 3;
  std::array<Frame, 7> CallersInTransit(const Stack& stack) const {
    const Frame top = Top();
    return {{{stack.At(top.sp), Get(REG_R13), top.fp},
             {Get(REG_RAX), Get(REG_R13), top.fp},
             {stack.At(top.sp, 1), Get(REG_R13), top.fp},
             {stack.At(top.sp), Get(REG_RBX), top.fp},
             {Get(REG_R13), Get(REG_RBX), top.fp},
             {stack.At(top.sp), Get(REG_R11), top.fp},
             {Get(REG_RDI), Get(REG_R11), top.fp}}};
  }

  // For an adapter into compiled code, which holds the return address while it moves arguments.
  Frame CallerOfReturnInHand() const { return {Get(REG_RAX), Get(REG_RSP), Get(REG_RBP)}; }

  // For the adapter itself; frames.h has the same for one that has called the JVM.
  uintptr_t ReturnSlotOfPatchingAdapter() const { return Get(REG_R13); }

 private:
  uintptr_t Get(int number) const { return values_[number]; }

  const greg_t* values_;
};

}  // namespace candor::arch
