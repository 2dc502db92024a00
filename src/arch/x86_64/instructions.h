#pragma once

#include <optional>
#include <utility>

#include "src/arch/frame.h"

namespace candor::arch {

// Where native code starts that has no unwind information, if its bytes prove that it has no frame.
// `read(offset, T{})` gives a T of the library, or nothing.
//
// HotSpot's SpinPause, where idle GC threads spend their time: pause; mov $1, %rax; ret.
template <typename Read>
std::optional<uint64_t> StartOfFrameless(uint64_t offset, Read read) {
  constexpr uint8_t kSpinPause[] = {0xf3, 0x90, 0x48, 0xc7, 0xc0, 1, 0, 0, 0, 0xc3};
  for (const uint64_t instruction : {0, 2, 9}) {
    const uint64_t start = offset - instruction;
    size_t same = 0;
    while (same < sizeof kSpinPause && read(start + same, uint8_t{}) == kSpinPause[same]) ++same;
    if (same == sizeof kSpinPause) return start;
  }
  return std::nullopt;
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

}  // namespace candor::arch
