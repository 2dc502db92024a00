#pragma once

#include <array>

#include "src/arch/frame.h"

namespace candor::arch {

// Enough for every vector register, saved around a collector's barrier.
inline constexpr size_t kLargestRegisterSave = 3072;

// Whether AsyncGetCallTrace survives wherever a signal lands.
inline constexpr bool kIsAsgctSafeAnywhere = true;

// What generated code may push between setting an anchor and calling the JVM.
inline constexpr size_t kMostBytesUnderAnchor = 64;

// Every return address on a stack is read through this, since some processors sign them.
inline uintptr_t ReturnAddressAt(const Stack& stack, uintptr_t slot) { return stack.At(slot); }

// The caller of a function whose return address is at `slot`, with the caller's fp saved under it.
inline Frame CallerAbove(const Stack& stack, uintptr_t slot) {
  return {ReturnAddressAt(stack, slot), slot + kWord, stack.At(slot, -1)};
}

// `fp` is the register's value, which is still the caller's unless the callee has saved it.
inline Frame CallerAbove(const Stack& stack, uintptr_t slot, uintptr_t fp) {
  Frame caller = CallerAbove(stack, slot);
  if (fp > slot && stack.Holds(fp)) caller.fp = fp;
  return caller;
}

inline uintptr_t ReturnSlotOfFp(uintptr_t fp) { return fp + kWord; }
// That stub pushes a word before it makes its frame.
inline uintptr_t ReturnSlotOfEntryBarrier(uintptr_t fp) { return fp + 2 * kWord; }
inline uintptr_t ReturnSlotOfSize(uintptr_t sp, size_t frame_size) {
  return sp + frame_size - kWord;
}

// The interpreter has pushed the exception, then its return address, and perhaps one word more.
inline std::array<Frame, 2> CallersOfThrower(const Stack& stack, Frame frame) {
  return {{{stack.At(frame.sp), frame.sp + 2 * kWord, frame.fp},
           {stack.At(frame.sp, 1), frame.sp + 3 * kWord, frame.fp}}};
}

// An adapter that has the JVM patch its caller keeps the old rsp in r13, and saves r15, r14, r13
// and the rest above the floating-point state.
inline uintptr_t ReturnSlotOfPatchingAdapter(const Stack& stack, Frame frame) {
  const uintptr_t sp = frame.sp;
  constexpr size_t kFloatingPointState = 512;
  const uintptr_t slot = stack.At(sp + kFloatingPointState, 2);
  // With AVX-512 there is room for more of that state, and what earlier calls left shows through
  // it.
  constexpr size_t kExtendedState = 2688;
  const AddressRange above_registers{sp + kFloatingPointState + 18 * kWord,
                                     sp + kFloatingPointState + 20 * kWord};
  return above_registers.Contains(slot) ? slot : stack.At(sp + kExtendedState, 2);
}

// An anchor may leave its pc to the call that follows.
inline uintptr_t PcOfAnchor(const Stack& stack, uintptr_t sp) { return stack.At(sp, -1); }

// In words from the frame pointer.
inline constexpr int kCallWrapperSlot = -6;
inline constexpr int kCallerSpSlot = -1;
inline constexpr int kLastSpSlot = -2;  // zero unless the method is calling Java code
inline constexpr int kMethodSlot = -3;
inline int BytecodeSlot(bool has_mirror) { return has_mirror ? -8 : -7; }
inline size_t InterpretedFrameSize(bool has_mirror) {
  return (1 - BytecodeSlot(has_mirror)) * kWord;
}

// The extent of the call stub, around the address to which Java code returns.
inline AddressRange CallStubAround(uintptr_t return_address) {
  return {return_address - 192, return_address + 96};
}

}  // namespace candor::arch
