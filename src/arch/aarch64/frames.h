#pragma once

#include <array>

#include "src/arch/aarch64/platform.h"
#include "src/arch/frame.h"

// A call leaves its return address in the link register. A function that makes a frame stores that
// beside the caller's frame pointer, and the pair is called its record. Generated code keeps the
// record at the top of the frame, and GCC's code at the bottom.
namespace candor::arch {

inline constexpr size_t kLargestRegisterSave = 3072;

// On JDK 27 it has followed a stale frame to a null pointer.
inline constexpr bool kIsAsgctSafeAnywhere = false;

// The interpreter's anchor is its expression stack, whose unused part lies below.
inline constexpr size_t kMostBytesUnderAnchor = 1024;

inline uintptr_t ReturnAddressAt(const Stack& stack, uintptr_t slot) {
  return WithoutSignature(stack.At(slot));
}

inline Frame CallerAbove(const Stack& stack, uintptr_t slot) {
  return {ReturnAddressAt(stack, slot), slot + kWord, stack.At(slot, -1)};
}

// A return address never reaches the stack without the frame pointer.
inline Frame CallerAbove(const Stack& stack, uintptr_t slot, uintptr_t /*fp*/) {
  return CallerAbove(stack, slot);
}

inline uintptr_t ReturnSlotOfFp(uintptr_t fp) { return fp + kWord; }
inline uintptr_t ReturnSlotOfEntryBarrier(uintptr_t fp) { return ReturnSlotOfFp(fp); }
inline uintptr_t ReturnSlotOfSize(uintptr_t sp, size_t frame_size) {
  return sp + frame_size - kWord;
}

// The interpreter has pushed the exception beside its return address, and perhaps another pair.
inline std::array<Frame, 2> CallersOfThrower(const Stack& stack, Frame frame) {
  return {{{ReturnAddressAt(stack, frame.sp + kWord), frame.sp + 2 * kWord, frame.fp},
           {ReturnAddressAt(stack, frame.sp + 3 * kWord), frame.sp + 4 * kWord, frame.fp}}};
}

inline uintptr_t ReturnSlotOfPatchingAdapter(const Stack& /*stack*/, Frame frame) {
  return ReturnSlotOfFp(frame.fp);
}

inline uintptr_t PcOfAnchor(const Stack& stack, uintptr_t sp) {
  return ReturnAddressAt(stack, sp - kWord);
}

inline constexpr int kCallWrapperSlot = -8;
inline constexpr int kCallerSpSlot = -1;
inline constexpr int kLastSpSlot = -2;
inline constexpr int kMethodSlot = -3;
inline int BytecodeSlot(bool has_mirror) { return has_mirror ? -9 : -7; }
inline size_t InterpretedFrameSize(bool has_mirror) {
  return (1 - BytecodeSlot(has_mirror)) * kWord;
}

inline AddressRange CallStubAround(uintptr_t return_address) {
  return {return_address - 192, return_address + 160};
}

}  // namespace candor::arch
