#pragma once

#include <elf.h>
#include <sys/ucontext.h>

#include <array>
#include <cstddef>
#include <cstdint>

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is for #include
#define CANDOR_LIBUNWIND_HEADER <libunwind-aarch64.h>

namespace candor::arch {

inline constexpr uint16_t kElfMachine = EM_AARCH64;
inline constexpr std::array<uint32_t, 3> kImportRelocations = {R_AARCH64_JUMP_SLOT,
                                                               R_AARCH64_GLOB_DAT, R_AARCH64_ABS64};

// A kernel's pages may be 16 or 64 KiB instead.
inline constexpr size_t kSmallestPage = 4096;
inline constexpr uintptr_t kEndOfUsualAddresses = uintptr_t{1} << 48;
inline constexpr uintptr_t kEndOfUserSpace = uintptr_t{1} << 52;

inline constexpr size_t kRedZone = 0;
inline constexpr size_t kBytesPushedByCall = 0;

inline uintptr_t ThreadDescriptor() {
  return reinterpret_cast<uintptr_t>(__builtin_thread_pointer());
}

inline uint64_t ReadCounter() {
  uint64_t count = 0;
  asm volatile("isb; mrs %0, cntvct_el0" : "=r"(count));
  return count;
}
inline constexpr const char* kCounterName = "arch_sys_counter";

// XPACLRI, which does nothing on a processor that signs no addresses.
inline uintptr_t WithoutSignature(uintptr_t address) {
  register uintptr_t link asm("x30") = address;
  asm("hint #7" : "+r"(link));
  return link;
}

// x0 to x30, sp and pc, which follow each other in a context too.
inline constexpr size_t kSavedRegisters = 33;
using SavedRegisters = std::array<uint64_t, kSavedRegisters>;
inline constexpr int kSavedPc = 32;
inline constexpr int kSavedSp = 31;

inline constexpr size_t kDwarfRegisters = 97;
inline constexpr int kDwarfFp = 29;
inline constexpr int kDwarfSp = 31;
inline constexpr int kDwarfReturnAddress = 30;
// Under the link register's number, libunwind gives a frame's own pc.
inline constexpr int kDwarfPc = kDwarfReturnAddress;
inline constexpr std::array<int, kSavedRegisters> kSavedByDwarfNumber = [] {
  std::array<int, kSavedRegisters> places{};
  for (size_t i = 0; i < places.size(); ++i) places[i] = static_cast<int>(i);
  return places;
}();

}  // namespace candor::arch
