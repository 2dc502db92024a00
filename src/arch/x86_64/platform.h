#pragma once

#include <elf.h>
#include <sys/ucontext.h>

#include <array>
#include <cstddef>
#include <cstdint>

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is for #include
#define CANDOR_LIBUNWIND_HEADER <libunwind-x86_64.h>

namespace candor::arch {

inline constexpr uint16_t kElfMachine = EM_X86_64;

// The relocations that give a library the address of another's function.
inline constexpr std::array<uint32_t, 3> kImportRelocations = {R_X86_64_JUMP_SLOT,
                                                               R_X86_64_GLOB_DAT, R_X86_64_64};

// Memory is mapped and protected in multiples of this.
inline constexpr size_t kSmallestPage = 4096;

// The kernel maps nothing past the first unless it is asked to, and nothing past the second at all.
inline constexpr uintptr_t kEndOfUsualAddresses = uintptr_t{1} << 47;
inline constexpr uintptr_t kEndOfUserSpace = uintptr_t{1} << 56;

// A function may use this much below the stack pointer, and signals leave it alone.
inline constexpr size_t kRedZone = 128;

// Zero where a call leaves its return address in a register.
inline constexpr size_t kBytesPushedByCall = 8;

// glibc keeps a thread's descriptor right above its stack; the first thread's is elsewhere.
inline uintptr_t ThreadDescriptor() {
  return reinterpret_cast<uintptr_t>(__builtin_thread_pointer());
}

// A counter of time that needs no system call, and the kernel's name for it as a clock source.
inline uint64_t ReadCounter() { return __builtin_ia32_rdtsc(); }
inline constexpr const char* kCounterName = "tsc";

// Some processors sign return addresses in their upper bits.
inline uintptr_t WithoutSignature(uintptr_t address) { return address; }

// The registers from which native frames are unwound.
inline constexpr size_t kSavedRegisters = 17;
using SavedRegisters = std::array<greg_t, kSavedRegisters>;
inline constexpr int kSavedPc = REG_RIP;
inline constexpr int kSavedSp = REG_RSP;

// Registers as DWARF and libunwind number them.
inline constexpr size_t kDwarfRegisters = 17;
inline constexpr int kDwarfFp = 6;
inline constexpr int kDwarfSp = 7;
inline constexpr int kDwarfPc = 16;
inline constexpr int kDwarfReturnAddress = kDwarfPc;
inline constexpr std::array<int, kSavedRegisters> kSavedByDwarfNumber = {
    REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
    REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};

}  // namespace candor::arch
