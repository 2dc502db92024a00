#pragma once

#include <ucontext.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "src/record/sample.h"
#include "src/walker/memory.h"

// All that a walk knows of the processor: its registers, the shapes of HotSpot's frames on it, and
// a few of its instructions. Async-signal-safe.
namespace candor::cpu {

// Where a frame stands. `sp` is the frame's own, before any callee made room for arguments.
struct Frame {
  uintptr_t pc = 0;
  uintptr_t sp = 0;
  uintptr_t fp = 0;
};

// A function may use this much below the stack pointer, and signals leave it alone.
inline constexpr size_t kRedZone = 128;

class Registers {
 public:
  explicit Registers(const void* context)
      : values_(static_cast<const ucontext_t*>(context)->uc_mcontext.gregs) {}

  Frame Top() const { return {Get(REG_RIP), Get(REG_RSP), Get(REG_RBP)}; }
  std::span<const greg_t, kSavedRegisters> Saved() const {
    return std::span<const greg_t, kSavedRegisters>(values_, kSavedRegisters);
  }

  // The instruction leaves its return address in rcx; the kernel steps back over it to restart.
  bool EndsSystemCall() const { return Get(REG_RCX) - Get(REG_RIP) <= 2; }

  // Where the interpreter is in its method.
  uintptr_t Bytecode() const { return Get(REG_R13); }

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

  // See the function of this name below.
  uintptr_t ReturnSlotOfPatchingAdapter() const { return Get(REG_R13); }

 private:
  uintptr_t Get(int number) const { return values_[number]; }

  const greg_t* values_;
};

// glibc keeps a thread's descriptor right above its stack; the first thread's is elsewhere.
inline uintptr_t ThreadDescriptor() {
  return reinterpret_cast<uintptr_t>(__builtin_thread_pointer());
}

// The caller of a function whose return address is at `slot`, with the caller's fp saved under it.
inline Frame CallerAbove(const Stack& stack, uintptr_t slot) {
  return {stack.At(slot), slot + kWord, stack.At(slot, -1)};
}
inline uintptr_t ReturnSlotOfFp(uintptr_t fp) { return fp + kWord; }
// That stub pushes a word before it makes its frame.
inline uintptr_t ReturnSlotOfEntryBarrier(uintptr_t fp) { return fp + 2 * kWord; }
inline uintptr_t ReturnSlotOfSize(uintptr_t sp, size_t frame_size) {
  return sp + frame_size - kWord;
}

// The interpreter has pushed the exception, and then its return address to `slot`.
inline Frame CallerOfThrower(const Stack& stack, uintptr_t slot, uintptr_t fp) {
  return {stack.At(slot), slot + 2 * kWord, fp};
}

// An adapter that has the JVM patch its caller keeps the old rsp in r13, and saves r15, r14, r13
// and the rest above the floating-point state.
inline uintptr_t ReturnSlotOfPatchingAdapter(const Stack& stack, uintptr_t sp) {
  constexpr size_t kFloatingPointState = 512;
  const uintptr_t slot = stack.At(sp + kFloatingPointState, 2);
  // With AVX-512 there is room for more of that state, and what earlier calls left shows through
  // it.
  constexpr size_t kExtendedState = 2688;
  const AddressRange above_registers{sp + kFloatingPointState + 18 * kWord,
                                     sp + kFloatingPointState + 20 * kWord};
  return above_registers.Contains(slot) ? slot : stack.At(sp + kExtendedState, 2);
}

// Compiled code calls with the stack aligned to 16 bytes.
inline bool IsAlignedForCall(uintptr_t sp) { return sp % 16 == 0; }

// Makes saved registers those of the native code that called the stub they are in, at its call.
inline void ReturnFromStub(const Stack& stack, std::span<greg_t, kSavedRegisters> registers) {
  const bool has_frame = IsAlignedForCall(registers[REG_RSP]);
  const Frame caller =
      CallerAbove(stack, has_frame ? ReturnSlotOfFp(registers[REG_RBP]) : registers[REG_RSP]);
  registers[REG_RIP] = caller.pc - 1;
  registers[REG_RSP] = caller.sp;
  if (has_frame) registers[REG_RBP] = caller.fp;
}

// An anchor may leave its pc to the call that follows.
inline uintptr_t PcOfAnchor(const Stack& stack, uintptr_t sp) { return stack.At(sp, -1); }

// In words from the frame pointer.
inline constexpr int kCallWrapperSlot = -6;
inline constexpr int kCallerSpSlot = -1;
inline constexpr int kLastSpSlot = -2;  // zero unless the method is calling Java code
inline constexpr int kMethodSlot = -3;
inline int BytecodeSlot(const VmLayout& layout) {
  return layout.interpreted_frame.has_mirror ? -8 : -7;
}
inline size_t InterpretedFrameSize(const VmLayout& layout) {
  return (1 - BytecodeSlot(layout)) * kWord;
}

// The extent of the call stub, around the address to which Java code returns.
inline AddressRange CallStubAround(uintptr_t return_address) {
  return {return_address - 192, return_address + 96};
}

// The functions below read code within 16 bytes of `pc`, which must be in a blob.

template <size_t N>
bool CodeIs(uintptr_t pc, const uint8_t (&bytes)[N]) {
  for (const uint8_t byte : bytes) {
    if (Peek<uint8_t>(pc++) != byte) return false;
  }
  return true;
}

inline bool IsReturn(uintptr_t pc) { return CodeIs(pc, {0xc3}); }

// Whether an adapter into the interpreter has set r13, having run this much of its code:
// `pop rax; mov r13, rsp`, or since JDK 20 `lea r13, [rsp + 8]`.
inline bool HasAdapterNotedCallerSp(AddressRange done) {
  for (uintptr_t pc = done.begin; pc + 4 <= done.end; ++pc) {
    if (CodeIs(pc, {0x58, 0x4c, 0x8b, 0xec}) || CodeIs(pc, {0x58, 0x49, 0x89, 0xe5}) ||
        CodeIs(pc, {0x4c, 0x8d, 0x6c, 0x24, 0x08})) {
      return true;
    }
  }
  return false;
}

struct Call {
  // Java code is never called by an absolute address.
  bool MayEnterJava(const AddressRange& code_cache) const {
    return !is_absolute && (target == 0 || code_cache.Contains(target));
  }

  uintptr_t target;  // zero if only a register knew it
  bool is_absolute;
};

inline std::optional<Call> CallBefore(uintptr_t pc) {
  const auto operand = [](uintptr_t address, auto value) {
    __builtin_memcpy(&value, reinterpret_cast<const void*>(address), sizeof(value));
    return value;
  };
  // mov r10, imm64; call r10
  if (CodeIs(pc - 3, {0x41, 0xff, 0xd2}) && CodeIs(pc - 13, {0x49, 0xba})) {
    return Call{operand(pc - 11, uintptr_t{}), true};
  }
  if (CodeIs(pc - 5, {0xe8})) return Call{pc + operand(pc - 4, int32_t{}), false};
  // call reg; call [reg + disp8]; call [reg + disp32]
  for (const auto& [length, mode] : {std::pair{2, 0xd0}, {3, 0x50}, {6, 0x90}}) {
    if (CodeIs(pc - length, {0xff}) && (Peek<uint8_t>(pc - length + 1) & 0xf8) == mode) {
      return Call{0, false};
    }
  }
  return std::nullopt;
}

// C1 pushes the arguments of some stubs, and pops them after the call.
inline size_t BytesAboutToBePopped(uintptr_t pc) {
  size_t bytes = 0;
  for (; bytes < 4 * kWord; bytes += kWord) {
    if (CodeIs(pc, {0x41})) ++pc;
    if ((Peek<uint8_t>(pc++) & 0xf8) != 0x58) break;
  }
  return bytes;
}

struct CompiledTop {
  Frame caller;
  bool has_frame;
};

// Where the caller of an interrupted nmethod should be. Its prologue is `push rbp; [mov rbp, rsp;]
// sub rsp, N` or `sub rsp, N; mov [rsp + N], rbp`, and its epilogue `add rsp, N; pop rbp`, so the
// stack is out of alignment exactly when it has no frame at all.
inline CompiledTop CallerOfCompiled(const Stack& stack, Frame top, size_t frame_size,
                                    bool in_prologue) {
  if (!IsAlignedForCall(top.sp)) return {{stack.At(top.sp), top.sp + kWord, top.fp}, false};
  const bool has_only_fp =
      CodeIs(top.pc, {0x5d}) ||
      (in_prologue && (CodeIs(top.pc, {0x48, 0x83, 0xec}) || CodeIs(top.pc, {0x48, 0x81, 0xec}) ||
                       CodeIs(top.pc, {0x48, 0x8b, 0xec}) || CodeIs(top.pc, {0x48, 0x89, 0xe5})));
  Frame caller = CallerAbove(stack, ReturnSlotOfSize(top.sp, has_only_fp ? 2 * kWord : frame_size));
  if (in_prologue && (CodeIs(top.pc, {0x48, 0x89, 0x6c}) || CodeIs(top.pc, {0x48, 0x89, 0xac}))) {
    caller.fp = top.fp;
  }
  return {caller, !has_only_fp && !in_prologue};
}

}  // namespace candor::cpu
