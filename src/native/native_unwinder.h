#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "src/native/native_stack.h"

namespace candor {

// Turns copies of this process's stacks into frames, and frames into names. It follows the
// libraries' unwind information and stops where that ends: no frame is guessed.
//
// For one thread at a time, and never for a signal handler. Once made, it takes no lock of the
// loader's.
class NativeUnwinder {
 public:
  static constexpr size_t kMaxFrames = 1024;

  struct End {
    enum class Why : uint8_t {
      kOutermost,      // the stack is whole
      kLeftLibraries,  // `pc` is in no library, as Java code is; it has no frame in the result
      kCopyEnded,      // the last frame's caller lies outside the copy
      kNoUnwindInfo,   // or libraries came and went, so that the owner of `pc` is uncertain
      kTooDeep,        // kMaxFrames
    };
    Why why;
    uintptr_t pc;  // `pc`, `sp` and `fp` are those of the frame where the walk stopped
    uintptr_t sp;
    uintptr_t fp;  // 0 if unknown
  };
  using Name = NativeName;

  // Reads no file. Separate debug files are sought under `debug_folder`.
  explicit NativeUnwinder(std::string debug_folder = "/usr/lib/debug");
  ~NativeUnwinder();

  // Notes which libraries are loaded, which is nearly free if none came or went. Call it before
  // sampling starts and before each batch: the rarer the calls, the more is uncertain.
  void Refresh();

  // The library with this code will never be unloaded, which makes its rules cheaper to read.
  void Pin(const void* code);

  // Appends to `leaf_first`. Unwind gives the same as UnwindFully, which has libunwind apply every
  // rule and so takes several times as long.
  End Unwind(const NativeStack& stack, std::vector<NativeFrame>& leaf_first);
  End UnwindFully(const NativeStack& stack, std::vector<NativeFrame>& leaf_first);

  // One name a frame. Reads symbol tables from disk, and keeps nothing of them.
  std::vector<Name> Describe(std::span<const NativeFrame> frames) const {
    return DescribeLater(frames)();
  }

  // The same in two steps. This one is quick; its result does the reading, on any thread, and
  // shares nothing with the unwinder.
  using Describer = std::function<std::vector<Name>()>;
  Describer DescribeLater(std::span<const NativeFrame> frames) const;

  // Empty if unknown. The first call reads the kernel's symbols.
  std::string_view KernelName(uint64_t address);

  size_t MemorySize() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace candor
