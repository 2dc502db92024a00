#pragma once

#include <array>
#include <cstdint>

#include "src/record/sample.h"
#include "src/walker/code_cache.h"
#include "src/walker/methods.h"

namespace candor {

// A place in a compiled method: the methods that are running there, and the size of their frame.
class Site {
 public:
  enum class Role : uint8_t {
    kCallsJava,
    kOther,               // calls the JVM or a stub, or is no call
    kDeoptimized,         // a handler that stands in for the true return address
    kEntersContinuation,  // under it lies the carrier of a virtual thread
  };

  // Inlining goes about 15 deep, and further through method handles.
  static constexpr size_t kMostMethods = DecodeCache::kMostWords - 2;

  Role GetRole() const { return head_.role; }
  size_t FrameSize() const { return head_.frame_words * kWord; }
  uintptr_t BlobAddress() const { return head_.blob; }

  // Innermost first.
  size_t MethodCount() const { return count_; }
  RawFrame MethodAt(size_t index) const {
    const uint64_t packed = words_[kHeadWords + index];
    const auto bci = static_cast<uint16_t>(packed);
    return {.bci = bci == UINT16_MAX ? -1 : bci,
            .kind = index + 1 < count_ ? RawKind::kInlined : head_.kind,
            .method = packed >> 16};
  }

 private:
  friend class Sites;
  struct Head {
    uintptr_t blob;
    int32_t compile_id;
    uint16_t frame_words;
    RawKind kind;
    Role role;
  };
  static constexpr size_t kHeadWords = sizeof(Head) / kWord;

  Head head_{};
  size_t count_ = 0;
  std::array<uint64_t, DecodeCache::kMostWords> words_;  // as cached: the head, then the methods
};

// Decodes the debug information of nmethods. For the length of one walk. Each call overwrites the
// Site that the one before returned; null means that there is none.
class Sites {
 public:
  Sites(const VmLayout& layout, DecodeCache& cache, Memory& memory, Methods& methods)
      : layout_(layout), cache_(cache), memory_(memory), methods_(methods) {}

  const Site* AtReturnAddress(uintptr_t pc) { return pc == return_address_ ? &site_ : Look(pc); }

  // Whether the last Site returned is the one at this return address.
  bool IsAt(uintptr_t pc) const { return pc == return_address_; }

  // Where a signal found the thread. Without a frame it is entering or leaving the method, which no
  // inlined one takes part in.
  const Site* AtInstruction(const Blob& nmethod, uintptr_t pc, bool has_frame);

 private:
  const Site* Look(uintptr_t pc);
  Site::Role RoleOf(const Blob& nmethod, uintptr_t pc);
  int32_t ScopeFrom(const Blob& nmethod, uintptr_t pc);
  bool Decode(const Blob& nmethod, int32_t scope);
  bool DecodeScopes(const Blob& nmethod, int32_t scope);
  bool AddMethod(uintptr_t address, int32_t bci);
  uint32_t ReadNumber(const Blob& nmethod, uintptr_t& cursor);
  template <typename T>
  T Read(const Blob& nmethod, uintptr_t address);

  const VmLayout& layout_;
  DecodeCache& cache_;
  Memory& memory_;
  Methods& methods_;
  Site site_;
  bool are_names_sent_ = false;
  uintptr_t return_address_ = UINTPTR_MAX;  // that `site_` is for, as recursion repeats it
};

}  // namespace candor
