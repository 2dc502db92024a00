// The ways out of stubs and adapters.

#include <algorithm>
#include <string_view>

#include "src/walker/table_walk.h"

namespace candor {
namespace {

constexpr size_t kMostPushes = 16;

}  // namespace

bool TableWalk::FromStub(const Blob& stub, Frame frame, bool is_interrupted) {
  // An nmethod without a frame only passes on the call of a method handle.
  if (!stub.is_nmethod) chain_.AddStub(frame.pc);
  // These stand on nothing but the carrier's frames.
  if (std::ranges::any_of(layout_.thaw_stubs, [&](auto code) { return code.Contains(frame.pc); })) {
    walk_.outcome = Outcome::kFrozen;
    return true;
  }
  if (arch::CallStubAround(layout_.call_stub_return).Contains(frame.pc)) {
    if (chain_.IsEntryFrame(frame.fp))
      return Follow({layout_.call_stub_return, frame.sp, frame.fp}, false);
    if (FromCallWrapper(frame)) return true;
  }
  const auto is_named = [&](std::string_view start) {
    return chain_.GetMemory().Holds(Peek<uintptr_t>(stub.address + layout_.blob.name), start);
  };
  // Only the JVM calls this one, as when an adapter has it patch the caller.
  if (is_named("flush_icache")) return FromNative(frame, false);
  // A poll in a loop traps and arrives without a return address. Signals often wait for that
  // moment.
  if (frame.pc == stub.code.begin && is_named("SafepointBlob") &&
      !registers_.LooksFrameless(stack_, frame, {stub.code, stub.frame_size})) {
    const auto polled_pc = Peek<uintptr_t>(thread_ + layout_.thread.polled_pc);
    return TryCaller({polled_pc, frame.sp, frame.fp}, Callee::kStub);
  }
  const auto is_dispatch = [&] {
    return stub.is_nmethod || is_named("vtable") || is_named("InlineCache");
  };
  const Frame bare_caller = registers_.CallerOfFrameless(stack_, frame);
  // Dispatch stubs push nothing, and are reached by way of others.
  if (registers_.LooksFrameless(stack_, frame, {stub.code, stub.frame_size}) &&
      (TryIfCalled(bare_caller, Callee::kStub, stub) ||
       (is_dispatch() && TryCaller(bare_caller, Callee::kJava)))) {
    return true;
  }
  if (is_named("upcall_stub")) return Follow(frame, true);
  if (is_named("I2C/C2I")) return FromAdapter(stub, frame, is_interrupted);
  if (is_named("MethodHandles")) return is_interrupted && FromWayIn();

  // It returns to an exception's handler, which no call precedes. A search would pass that over.
  if (is_interrupted && arch::IsReturn(frame.pc)) {
    return TryCaller(bare_caller, Callee::kStub) || TryCaller(bare_caller, Callee::kJava);
  }
  return FromBodyOfStub(stub, frame);
}

bool TableWalk::TryCalledFrom(const Blob& stub, uintptr_t slot, uintptr_t fp) {
  return TryIfCalled(arch::CallerAbove(stack_, slot, fp), Callee::kStub, stub);
}

bool TableWalk::FromBodyOfStub(const Blob& stub, Frame frame) {
  if (frame.fp >= frame.sp && !chain_.InterpretedAt(frame) &&
      (TryCalledFrom(stub, arch::ReturnSlotOfFp(frame.fp), 0) ||
       TryCalledFrom(stub, arch::ReturnSlotOfEntryBarrier(frame.fp), stack_.At(frame.fp)))) {
    return true;
  }
  // Its frame is mostly unwritten, so nothing in it can be believed. The return address may be that
  // of a call to somewhere else, or an exception's handler.
  if (frame.fp - frame.sp < stub.frame_size &&
      !registers_.LooksFrameless(stack_, frame, {stub.code, stub.frame_size}) &&
      !chain_.InterpretedAt(frame) && !chain_.IsEntryFrame(frame.fp)) {
    return TrySlot(arch::ReturnSlotOfFp(frame.fp), 0, Callee::kStub);
  }
  if (stub.frame_size != 0 &&
      TryCalledFrom(stub, arch::ReturnSlotOfSize(frame.sp, stub.frame_size), frame.fp)) {
    return true;
  }
  // Without a frame, a stub pushes only a few registers. One that was jumped to, as for an
  // exception, finds a call to Java code above it.
  return AnySlot(frame.sp, kMostPushes,
                 [&](uintptr_t slot) { return TryCalledFrom(stub, slot, frame.fp); }) ||
         TryAny(registers_.CallersBeforeFrame(stack_, frame), Callee::kJava);
}

bool TableWalk::FromAdapter(const Blob& adapter, Frame frame, bool is_interrupted) {
  if (is_interrupted) {
    if (arch::HasAdapterNotedCallerSp({adapter.code.begin, frame.pc})) return FromWayIn();
    if (TryAny(registers_.CallersBeforeFrame(stack_, frame), Callee::kJava)) return true;
    if (TryCaller(registers_.CallerOfReturnInHand(), Callee::kJava)) return true;
  }
  const uintptr_t slot = is_interrupted ? registers_.ReturnSlotOfPatchingAdapter()
                                        : arch::ReturnSlotOfPatchingAdapter(stack_, frame);
  return slot - frame.sp < kLongestSearch && TrySlot(slot, frame.fp, Callee::kJava);
}

}  // namespace candor
