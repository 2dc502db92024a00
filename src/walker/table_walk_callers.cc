// Judging a candidate for the caller.

#include <algorithm>
#include <utility>

#include "src/walker/table_walk.h"

namespace candor {
namespace {

// As in a method that calls a stub that calls a stub that calls the JVM.
constexpr int kMostUnfinishedFrames = 4;

}  // namespace

bool TableWalk::TrySlot(uintptr_t slot, uintptr_t fp, Callee callee) {
  return TryCaller(arch::CallerAbove(stack_, slot, fp), callee);
}

bool TableWalk::TryAny(std::span<const Frame> callers, Callee callee) {
  return std::ranges::any_of(callers, [&](Frame caller) { return TryCaller(caller, callee); });
}

bool TableWalk::TryIfCalled(Frame caller, Callee callee, const Blob& called) {
  return CanLeadTo(caller.pc, callee, called) && TryCaller(caller, callee);
}

bool TableWalk::Search(uintptr_t first_slot, uintptr_t fp, Callee callee, const Blob& called) {
  bool has_passed_own = false;
  return AnySlot(first_slot, kLongestSearch / kWord, [&](uintptr_t slot) {
    const uintptr_t found = arch::ReturnAddressAt(stack_, slot);
    if (!CanLeadTo(found, callee, called)) return false;
    // A method's own last call leaves this just under its frame, where it looks like recursion.
    if (called.code.Contains(found) && !std::exchange(has_passed_own, true)) return false;
    return TrySlot(slot, fp, callee);
  });
}

// Stacks are littered with the return addresses of earlier calls, so a search asks more.
bool TableWalk::CanLeadTo(uintptr_t return_address, Callee callee, const Blob& called) const {
  const Blob caller = FindBlob(layout_, return_address);
  if (!caller) return false;
  if (callee == Callee::kJava && !caller.is_nmethod) return true;
  const std::optional<arch::Call> call = arch::CallBefore(return_address);
  if (!call) return false;
  if (callee == Callee::kNative)
    return !layout_.code_cache.Contains(call->target) &&
           (call->target != 0 || !caller.IsMethod() ||
            layout_.nmethod.tier.In(caller.address) == 0);
  if (call->target == 0 || called.code.Contains(call->target)) return true;
  const Blob target = FindBlob(layout_, call->target);
  // Through a method handle, as for a foreign function.
  if (callee == Callee::kStub)
    return called.frame_size != 0 && target.is_nmethod && !target.IsMethod();
  // Through a dispatch stub, or patched since to reach a newer compilation.
  const auto method = [&](const Blob& blob) {
    return Peek<uintptr_t>(blob.address + layout_.nmethod.method);
  };
  return !target.IsMethod() || target.address == caller.address || method(target) == method(called);
}

bool TableWalk::TryCaller(Frame caller, Callee callee) {
  if (!layout_.code_cache.Contains(caller.pc) || !stack_.Holds(caller.sp) ||
      caller.sp < registers_.Top().sp || unfinished_frames_ == kMostUnfinishedFrames ||
      --attempts_left_ < 0) {
    return false;
  }
  const size_t count = chain_.Count();
  ++unfinished_frames_;
  const bool found = callee == Callee::kJava ? Follow(caller, true) : TryUnfinished(caller);
  --unfinished_frames_;
  if (!found) chain_.RewindTo(count);
  if (found && callee == Callee::kNative) {
    walk_.native_end = caller.sp;
    walk_.native_end_is_inferred = true;
  }
  return found;
}

// Whatever calls a stub or the JVM without an anchor may be in the middle of something itself.
bool TableWalk::TryUnfinished(Frame caller) {
  const Blob blob = FindBlob(layout_, caller.pc);
  if (!blob) return false;
  const std::optional<arch::Call> call = arch::CallBefore(caller.pc);
  if (layout_.interpreter.Contains(caller.pc)) {
    return FromInterpretedFrame(caller, false) || (call && FromThrowingInterpreter(caller));
  }
  // Only Java code returns to these.
  if (caller.pc == layout_.call_stub_return || caller.pc == layout_.thaw_return) return false;
  // The handlers of exceptions and of deoptimization stand in for return addresses.
  if (!call) return blob.IsMethod() && Follow(caller, false);
  return blob.IsMethod() ? FromCompiledCall(blob, caller) : FromStub(blob, caller, false);
}

bool TableWalk::Follow(Frame frame, bool called_java) {
  walk_.outcome = chain_.Follow(frame, called_java);
  return walk_.outcome != Outcome::kBroken;
}

}  // namespace candor
