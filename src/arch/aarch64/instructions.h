#pragma once

#include <optional>

#include "src/arch/frame.h"

namespace candor::arch {

inline constexpr uintptr_t kInstructionSize = 4;

// The few of A64's encodings that matter here. "The record" is x29 and x30.
struct Instruction {
  static Instruction At(uintptr_t pc) { return {Peek<uint32_t>(pc & -kInstructionSize)}; }

  bool Is(uint32_t mask, uint32_t value) const { return (bits & mask) == value; }
  uint32_t Field(int lowest, int width) const { return (bits >> lowest) & ((1U << width) - 1); }
  int64_t SignedField(int lowest, int width) const {
    return static_cast<int32_t>(bits << (32 - lowest - width)) >> (32 - width);
  }
  uint32_t Destination() const { return Field(0, 5); }
  uint32_t Source() const { return Field(5, 5); }
  // Of an add or a sub.
  uintptr_t Addend() const { return uintptr_t{Field(10, 12)} << (12 * Field(22, 1)); }

  bool IsSystemCall() const { return bits == 0xd4000001; }
  bool IsReturn() const { return bits == 0xd65f03c0; }
  bool IsDirectCall() const { return Is(0xfc000000, 0x94000000); }
  bool IsIndirectCall() const { return Is(0xfffffc1f, 0xd63f0000); }
  // Any call, return or unconditional jump.
  bool Leaves() const { return Is(0x7c000000, 0x14000000) || Is(0xfe000000, 0xd6000000); }
  // A nop, or the movk to the zero register that follows it after a call.
  bool IsFiller() const { return bits == 0xd503201f || Is(0xff80001f, 0xf280001f); }

  bool LowersSp() const { return Is(0xff8003ff, 0xd10003ff); }
  bool LowersSpByRegister() const { return Is(0xffe003ff, 0xcb2003ff); }
  bool RaisesSp() const { return Is(0xff8003ff, 0x910003ff); }
  bool CopiesSpTo(uint32_t number) const { return bits == (0x910003e0 | number); }
  bool PushesRecord() const { return bits == 0xa9bf7bfd; }
  bool PopsRecord() const { return bits == 0xa8c17bfd; }
  bool StoresRecord() const { return Is(0xffc07fff, 0xa9007bfd); }
  bool LoadsRecord() const { return Is(0xffc07fff, 0xa9407bfd); }
  bool PopsPair() const { return Is(0xffff83e0, 0xa8c103e0); }

  uint32_t bits;
};

// An entry of a procedure linkage table: adrp x16; ldr x17, [x16]; add x16, x16; br x17.
template <typename Read>
std::optional<uint64_t> StartOfFrameless(uint64_t offset, Read read) {
  const auto at = [&](uint64_t place) { return Instruction{read(place, uint32_t{}).value_or(0)}; };
  for (uint64_t start = offset; offset - start < 4 * kInstructionSize; start -= kInstructionSize) {
    if (at(start).Is(0x9f00001f, 0x90000010) &&
        at(start + kInstructionSize).Is(0xffc003ff, 0xf9400211))
      return start;
  }
  return std::nullopt;
}

// The functions below read code within 64 bytes before `pc`, which must be in a blob, and after it
// up to the next jump.

inline bool IsReturn(uintptr_t pc) { return Instruction::At(pc).IsReturn(); }

// The interpreter is given its caller's sp in x13 or, in newer JDKs, in x19.
inline bool HasAdapterNotedCallerSp(AddressRange done) {
  for (uintptr_t pc = done.begin; pc < done.end; pc += kInstructionSize) {
    if (Instruction::At(pc).CopiesSpTo(13) || Instruction::At(pc).CopiesSpTo(19)) return true;
  }
  return false;
}

// The address that the last few instructions have put together in a register, or zero.
inline uintptr_t AddressBuiltIn(uint32_t number, uintptr_t pc) {
  constexpr int kFurthest = 8;
  uintptr_t address = 0;
  for (uintptr_t at = pc - kFurthest * kInstructionSize; at < pc; at += kInstructionSize) {
    const Instruction one = Instruction::At(at);
    if (one.Leaves()) address = 0;
    // A store names a register there too, and leaves it alone.
    if (one.Leaves() || one.Destination() != number || one.Is(0x0a400000, 0x08000000)) continue;
    const uint32_t shift = 16 * one.Field(21, 2);
    const uintptr_t part = uintptr_t{one.Field(5, 16)} << shift;
    if (one.Is(0xff800000, 0xd2800000)) {  // movz
      address = part;
    } else if (one.Is(0xff800000, 0xf2800000)) {  // movk
      address = (address & ~(uintptr_t{0xffff} << shift)) | part;
    } else if (one.Is(0x9f000000, 0x90000000)) {  // adrp
      address = (at & -uintptr_t{4096}) + (one.SignedField(5, 19) * 4 + one.Field(29, 2)) * 4096;
    } else if (one.Is(0xff800000, 0x91000000) && one.Source() == number && address != 0) {  // add
      address += one.Addend();
    } else {
      address = 0;
    }
  }
  return address;
}

// Compiled code calls Java code only with bl, through a stub of its own if that is too far.
inline std::optional<Call> CallBefore(uintptr_t pc) {
  if (pc % kInstructionSize != 0) return std::nullopt;
  pc -= kInstructionSize;
  const Instruction call = Instruction::At(pc);
  if (call.IsDirectCall()) return Call{pc + call.SignedField(0, 26) * kInstructionSize, false};
  if (call.IsIndirectCall()) return Call{AddressBuiltIn(call.Source(), pc), true};
  return std::nullopt;
}

// C2 pushes a pair around its calls of the JVM.
inline size_t BytesAboutToBePopped(uintptr_t pc) {
  for (int i = 0; i < 3 && Instruction::At(pc).IsFiller(); ++i) pc += kInstructionSize;
  const Instruction next = Instruction::At(pc);
  return next.PopsPair() || (next.RaisesSp() && next.Addend() == 2 * kWord) ? 2 * kWord : 0;
}

// How much of its frame a method has: so many bytes, whose top two words may hold the record.
struct FrameSoFar {
  size_t size;
  bool has_record;
};

// A prologue is `sub sp, N; stp record, [sp, N - 16]` or `stp record, [sp, -16]!; sub sp, N - 16`.
inline FrameSoFar FrameAfter(AddressRange done, size_t frame_size) {
  FrameSoFar frame{0, false};
  for (uintptr_t pc = done.begin; pc < done.end; pc += kInstructionSize) {
    const Instruction one = Instruction::At(pc);
    if (one.LowersSp()) frame.size += one.Addend();
    if (one.LowersSpByRegister()) frame.size = frame_size;
    if (one.PushesRecord()) frame.size += 2 * kWord;
    frame.has_record |= one.PushesRecord() || one.StoresRecord();
    if (frame.has_record && frame.size >= frame_size) break;
  }
  return frame;
}

// An epilogue undoes either, polls for a safepoint and returns, or jumps on with an exception.
inline FrameSoFar FrameLeftAt(uintptr_t pc, size_t frame_size) {
  if (Instruction::At(pc - kInstructionSize).LoadsRecord()) return {frame_size, false};
  if (Instruction::At(pc - 2 * kInstructionSize).LoadsRecord() ||
      Instruction::At(pc - kInstructionSize).PopsRecord()) {
    return {0, false};
  }
  if (Instruction::At(pc).PopsRecord()) return {2 * kWord, true};
  constexpr int kLongestEnding = 12;
  for (int i = 0; i < kLongestEnding; ++i, pc += kInstructionSize) {
    const Instruction one = Instruction::At(pc);
    if (one.IsReturn()) return {0, false};
    if (one.Leaves() || one.LoadsRecord() || one.PopsRecord() || one.bits == 0) break;
  }
  return {frame_size, true};
}

}  // namespace candor::arch
