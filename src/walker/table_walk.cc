#include "src/walker/table_walk.h"

#include <algorithm>

namespace candor {
namespace {

constexpr int kMostNativeFrames = 128;

}  // namespace

Walk TableWalk::Run() {
  const Frame top = registers_.Top();
  if (!stack_.Holds(top.sp)) return {Outcome::kUnknownState};
  const Frame anchor = chain_.FrameOfAnchor(thread_ + layout_.thread.anchor);
  if (anchor.sp != 0) {
    FromAnchor(top, anchor);
  } else if (layout_.code_cache.Contains(top.pc)) {
    if (!FromCode(top)) {
      // What runs is known even though its caller is not.
      if (chain_.Count() == 0) chain_.AddStub(top.pc);
      walk_.outcome =
          chain_.DeoptimizedFrames() != 0 ? Outcome::kDeoptimizing : Outcome::kUnknownJava;
    }
  } else {
    const bool is_in_java = Peek<int32_t>(thread_ + layout_.thread.state) == layout_.thread.in_java;
    if (!FromNative(top, is_in_java)) {
      return {is_in_java ? Outcome::kUnknownJava : Outcome::kNoJavaFrames};
    }
  }
  if (chain_.Count() > depth_) walk_.outcome = Outcome::kTruncated;
  walk_.frame_count = static_cast<uint16_t>(std::min(chain_.Count(), depth_));
  return walk_;
}

void TableWalk::FromAnchor(Frame top, Frame anchor) {
  if (layout_.code_cache.Contains(top.pc)) {
    const bool left_pc_to_call =
        Peek<uintptr_t>(thread_ + layout_.thread.anchor + layout_.anchor.pc) == 0;
    const Blob blob = FindBlob(layout_, top.pc);
    if (left_pc_to_call && top.sp >= anchor.sp) {
      anchor.pc = top.pc;
    } else if (blob && !blob.code.Contains(anchor.pc)) {
      chain_.AddStub(top.pc);
    }
  }
  if (stack_.Holds(anchor.sp)) walk_.native_end = anchor.sp;
  walk_.outcome = chain_.Follow(anchor, false);
}

bool TableWalk::FromCode(Frame top) {
  if (layout_.interpreter.Contains(top.pc)) return FromInterpreter(top);
  const Blob blob = FindBlob(layout_, top.pc);
  if (blob.IsMethod()) return FromCompiled(blob, top);
  // The deoptimization stub leaves frames half built.
  return blob && chain_.DeoptimizedFrames() == 0 && FromStub(blob, top, true);
}

// A leaf call, or the moment before a call into Java. libjvm keeps frame pointers; libc does not.
bool TableWalk::FromNative(Frame top, bool is_in_java) {
  uintptr_t fp = top.fp;
  uintptr_t unexplored = top.sp;
  for (int i = 0; i < kMostNativeFrames && fp >= unexplored && stack_.Holds(fp); ++i) {
    // Compiled code can leave the register as it found it, pointing past its own frames.
    if (chain_.IsEntryFrame(fp)) break;
    const Frame caller = arch::CallerAbove(stack_, arch::ReturnSlotOfFp(fp));
    if (layout_.code_cache.Contains(caller.pc)) {
      // Otherwise the pointer was a Java frame's, which a function without one has left alone.
      if (CanLeadTo(caller.pc, Callee::kNative, {})) return TryCaller(caller, Callee::kNative);
      break;
    }
    unexplored = caller.sp;
    fp = caller.fp;
  }
  // The function may not have set its frame pointer yet.
  if (is_in_java) {
    for (const Frame& caller : registers_.CallersBeforeFrame(stack_, top)) {
      if (TryIfCalled(caller, Callee::kNative, {})) return true;
    }
  }
  return FromCallWrapper(top) || (is_in_java && Search(unexplored, fp, Callee::kNative, {}));
}

// On its way into Java and back, the JVM keeps the anchor in a local variable.
bool TableWalk::FromCallWrapper(Frame top) {
  constexpr size_t kFurthest = 96;
  return AnySlot(top.sp, kFurthest, [&](uintptr_t slot) {
    const uintptr_t anchor = slot + layout_.anchor.in_call_wrapper;
    if (stack_.At(slot) != thread_ || !stack_.Holds(anchor + layout_.anchor.size)) return false;
    const Frame caller = chain_.FrameOfAnchor(anchor);
    const size_t count = chain_.Count();
    if (caller.sp > anchor && layout_.code_cache.Contains(caller.pc) && Follow(caller, false)) {
      walk_.native_end = caller.sp;
      return true;
    }
    chain_.RewindTo(count);
    return false;
  });
}

bool TableWalk::FromInterpreter(Frame top) {
  const std::optional<FrameChain::Interpreted> frame = chain_.InterpretedAt(top);
  const bool is_running = frame && frame->last_sp == 0;
  return (!is_running && FromInterpreterInTransit(top)) || FromInterpretedFrame(top, true);
}

// The interpreter is building a method's frame or taking it down, which counts as the caller's
// time.
bool TableWalk::FromInterpreterInTransit(Frame top) {
  if (top.fp - top.sp < arch::InterpretedFrameSize(layout_.interpreted_frame.has_mirror)) {
    return TryCaller(registers_.CallerOfHalfBuilt(stack_), Callee::kJava);
  }
  return TryAny(registers_.CallersInTransit(stack_), Callee::kJava);
}

bool TableWalk::FromInterpretedFrame(Frame frame, bool is_interrupted) {
  std::optional<FrameChain::Interpreted> found = chain_.InterpretedAt(frame);
  if (!found) return false;
  if (found->last_sp != 0) {
    // It is about to call or just back, unless compiled frames lie between.
    if (found->last_sp > frame.sp + kLongestSearch) return false;
    for (uintptr_t slot = frame.sp; slot < found->last_sp; slot += kWord) {
      if (FindBlob(layout_, arch::ReturnAddressAt(stack_, slot)).IsMethod()) return false;
    }
  }
  // The frame has the bytecode of its last call only.
  if (is_interrupted && found->bytecodes.Contains(registers_.Bytecode())) {
    found->shown.bci = static_cast<int32_t>(registers_.Bytecode() - found->bytecodes.begin);
  }
  chain_.Add(found->shown);
  return Follow(found->caller, true);
}

// It has taken its frame down, and asks the JVM where the caller handles the exception.
bool TableWalk::FromThrowingInterpreter(Frame frame) {
  return TryAny(arch::CallersOfThrower(stack_, frame), Callee::kJava);
}

bool TableWalk::FromCompiled(const Blob& nmethod, Frame top) {
  const auto [caller, has_frame] = registers_.CallerOfCompiled(
      stack_, nmethod.frame_size, PrologueDone(layout_, nmethod, top.pc));
  Sites& sites = chain_.GetSites();
  // Its own stubs lead to the interpreter, so it is the caller.
  if (top.pc >= layout_.nmethod.stubs.In(nmethod.address) && nmethod.code.Contains(caller.pc)) {
    return TryCaller(caller, Callee::kStub);
  }
  const Site* site = sites.AtInstruction(nmethod, top.pc, has_frame);
  if (site == nullptr) return false;
  chain_.Add(*site);
  if (has_frame) return FromBodyOf(nmethod, top);
  if (TryCaller(caller, Callee::kJava)) return true;

  // It has a frame after all, and has pushed something.
  chain_.RewindTo(0);
  site = sites.AtInstruction(nmethod, top.pc, true);
  if (site == nullptr) return false;
  chain_.Add(*site);
  return FromBodyOf(nmethod, top);
}

bool TableWalk::FromCompiledCall(const Blob& nmethod, Frame frame) {
  // Where calls push nothing, `sp` may lie within a native callee's frame, among stale frames. A
  // native method's wrapper has a frame pointer, which tells where it truly is.
  if (arch::kBytesPushedByCall == 0 && layout_.nmethod.tier.In(nmethod.address) == 0 &&
      stack_.Holds(frame.fp)) {
    frame.sp = std::max(frame.sp, frame.fp + 2 * kWord - nmethod.frame_size);
  }
  const Site* const site = chain_.SiteAt(frame);
  if (site == nullptr) return false;
  chain_.Add(*site);
  return FromBodyOf(nmethod, frame);
}

// Intrinsics and barriers push registers, and then the return address is further up.
bool TableWalk::FromBodyOf(const Blob& nmethod, Frame frame) {
  const uintptr_t sp = frame.sp + arch::BytesAboutToBePopped(frame.pc);
  const uintptr_t slot = arch::ReturnSlotOfSize(sp, nmethod.frame_size);
  return TryIfCalled(arch::CallerAbove(stack_, slot), Callee::kJava, nmethod) ||
         Search(slot + kWord, 0, Callee::kJava, nmethod);
}

// Tries where the caller is kept while a method that has no frame yet is being entered.
bool TableWalk::FromWayIn() {
  const auto callers = registers_.CallersInTransit(stack_);
  return TryAny(std::span(callers).first(arch::Registers::kWaysIn), Callee::kJava);
}

}  // namespace candor
