#pragma once

#include <span>

#include "src/walker/frame_chain.h"
#include "src/walker/walk.h"

namespace candor {

// Finds the way from wherever a signal landed to the first finished frame. The tables describe
// neither stubs nor prologues, so each candidate for the caller counts only if its return address
// follows a fitting call and FrameChain gets from there to the outermost frame.
class TableWalk {
 public:
  TableWalk(const VmLayout& layout, DecodeCache& cache, uintptr_t thread, const arch::Stack& stack,
            const void* context, std::span<RawFrame> frames)
      : layout_(layout),
        thread_(thread),
        registers_(context),
        stack_(stack),
        depth_(frames.size() - 1),
        chain_(layout, cache, thread, stack_, frames) {}

  Walk Run();

 private:
  using Frame = arch::Frame;
  enum class Callee : uint8_t { kJava, kStub, kNative };

  static constexpr size_t kLongestSearch = arch::kLargestRegisterSave;

  template <typename Predicate>
  static bool AnySlot(uintptr_t first, size_t count, Predicate holds) {
    for (size_t i = 0; i < count; ++i) {
      if (holds(first + i * kWord)) return true;
    }
    return false;
  }

  // Each lists the frames from there on, and says whether it got to the end.
  void FromAnchor(Frame top, Frame anchor);
  bool FromCode(Frame top);
  bool FromNative(Frame top, bool is_in_java);
  bool FromCallWrapper(Frame top);
  bool FromInterpreter(Frame top);
  bool FromInterpreterInTransit(Frame top);
  bool FromInterpretedFrame(Frame frame, bool is_interrupted);
  bool FromThrowingInterpreter(Frame frame);
  bool FromCompiled(const Blob& nmethod, Frame top);
  bool FromCompiledCall(const Blob& nmethod, Frame frame);
  bool FromBodyOf(const Blob& nmethod, Frame frame);
  bool FromStub(const Blob& stub, Frame frame, bool is_interrupted);
  bool FromBodyOfStub(const Blob& stub, Frame frame);
  bool FromAdapter(const Blob& adapter, Frame frame, bool is_interrupted);
  bool FromWayIn();

  // These list nothing if they fail.
  bool TryCaller(Frame caller, Callee callee);
  bool TryUnfinished(Frame caller);
  bool TrySlot(uintptr_t slot, uintptr_t fp, Callee callee);
  bool TryAny(std::span<const Frame> callers, Callee callee);
  bool TryIfCalled(Frame caller, Callee callee, const Blob& called);
  bool TryCalledFrom(const Blob& stub, uintptr_t slot, uintptr_t fp);
  bool Search(uintptr_t first_slot, uintptr_t fp, Callee callee, const Blob& called);
  bool CanLeadTo(uintptr_t return_address, Callee callee, const Blob& called) const;
  bool Follow(Frame frame, bool called_java);

  const VmLayout& layout_;
  const uintptr_t thread_;
  const arch::Registers registers_;
  const arch::Stack stack_;
  const size_t depth_;
  FrameChain chain_;
  Walk walk_;
  int unfinished_frames_ = 0;
  int attempts_left_ = 256;
};

}  // namespace candor
