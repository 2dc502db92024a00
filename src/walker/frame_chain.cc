#include "src/walker/frame_chain.h"

namespace candor {
namespace {

// A start is believed once this many frames past the depth have followed from it.
constexpr size_t kFramesThatProve = 32;

}  // namespace

Outcome FrameChain::Follow(arch::Frame frame, bool called_java) {
  called_java_ = called_java;
  for (bool is_first = true; count_ < frames_.size() + kFramesThatProve; is_first = false) {
    if (--steps_left_ < 0 || !stack_.Holds(frame.sp)) return Outcome::kBroken;
    const uintptr_t sp = frame.sp;
    End end;
    if (layout_.interpreter.Contains(frame.pc)) {
      end = StepInterpreted(frame);
    } else if (frame.pc == layout_.call_stub_return) {
      end = StepEntry(frame);
    } else if (frame.pc == layout_.thaw_return && frame.pc != 0) {
      end = Outcome::kFrozen;
    } else if (const Site* site = SiteAt(frame)) {
      end = StepCompiled(*site, frame);
    } else {
      end = StepStub(frame, is_first);
    }
    if (end) return *end;
    if (frame.sp <= sp) return Outcome::kBroken;
  }
  return Outcome::kTruncated;
}

std::optional<FrameChain::Interpreted> FrameChain::InterpretedAt(arch::Frame frame) {
  const uintptr_t fp = frame.fp;
  if (!stack_.Holds(fp) ||
      fp < frame.sp + arch::InterpretedFrameSize(layout_.interpreted_frame.has_mirror))
    return std::nullopt;
  arch::Frame caller = arch::CallerAbove(stack_, arch::ReturnSlotOfFp(fp));
  if (!layout_.code_cache.Contains(caller.pc)) return std::nullopt;
  const uintptr_t address = stack_.At(fp, arch::kMethodSlot);
  const uintptr_t saved = stack_.At(fp, arch::BytecodeSlot(layout_.interpreted_frame.has_mirror));
  const bool is_bci = layout_.interpreted_frame.may_hold_bci && saved <= UINT16_MAX;
  const auto place_in = [&](AddressRange code) { return is_bci ? code.begin + saved : saved; };
  const auto fits = [&](AddressRange code) {
    return code.Contains(place_in(code)) ||
           (code.begin == code.end && (saved == 0 || saved == code.begin));
  };
  std::optional<Methods::Method> method = methods_.At(address);
  if (method && !fits(method->bytecodes)) method = methods_.Decode(address);
  if (!method || !fits(method->bytecodes)) return std::nullopt;
  const AddressRange& code = method->bytecodes;

  // Since JDK 22 this is in words from the frame pointer.
  uintptr_t last_sp = stack_.At(fp, arch::kLastSpSlot);
  if (static_cast<intptr_t>(last_sp) < 0) last_sp = fp + last_sp * kWord;
  // The callee's locals and an adapter's arguments lie between the two frames.
  if (!layout_.interpreter.Contains(caller.pc)) caller.sp = stack_.At(fp, arch::kCallerSpSlot);
  const int32_t bci =
      code.begin == code.end ? -1 : static_cast<int32_t>(place_in(code) - code.begin);
  return Interpreted{{bci, RawKind::kInterpreted, method->id}, code, last_sp, caller};
}

FrameChain::End FrameChain::StepInterpreted(arch::Frame& frame) {
  const std::optional<Interpreted> found = InterpretedAt(frame);
  if (!found || (called_java_ && found->last_sp == 0)) return Outcome::kBroken;
  Add(found->shown);
  frame = found->caller;
  called_java_ = true;
  return std::nullopt;
}

const Site* FrameChain::SiteAt(arch::Frame frame) {
  const Site* site = sites_.AtReturnAddress(frame.pc);
  if (site == nullptr || site->GetRole() != Site::Role::kDeoptimized) return site;
  const uintptr_t nmethod = site->BlobAddress();
  site = sites_.AtReturnAddress(stack_.At(frame.sp + layout_.nmethod.original_pc.In(nmethod)));
  return site != nullptr && site->BlobAddress() == nmethod ? site : nullptr;
}

FrameChain::End FrameChain::StepCompiled(const Site& site, arch::Frame& frame) {
  frame = arch::CallerAbove(stack_, arch::ReturnSlotOfSize(frame.sp, site.FrameSize()));
  if (called_java_ && site.GetRole() == Site::Role::kEntersContinuation) {
    // The carrier's frames are not shown, but they too must hold.
    const size_t count = count_++;
    const Outcome carrier = Follow(frame, true);
    count_ = count;
    return carrier == Outcome::kBroken ? carrier : Outcome::kWhole;
  }
  if (called_java_ && site.GetRole() != Site::Role::kCallsJava) return Outcome::kBroken;
  Add(site);
  // Most very deep stacks are recursion.
  while (sites_.IsAt(frame.pc) && site.GetRole() == Site::Role::kCallsJava &&
         count_ < frames_.size() && --steps_left_ > 0) {
    Add(site);
    frame = arch::CallerAbove(stack_, arch::ReturnSlotOfSize(frame.sp, site.FrameSize()));
  }
  called_java_ = true;
  return std::nullopt;
}

// A JavaCallWrapper lies further up the stack, and starts with its thread.
uintptr_t FrameChain::CallWrapperOf(uintptr_t fp) const {
  const uintptr_t wrapper = stack_.At(fp, arch::kCallWrapperSlot);
  return wrapper > fp && stack_.At(wrapper) == thread_ ? wrapper : 0;
}

FrameChain::End FrameChain::StepEntry(arch::Frame& frame) {
  const uintptr_t wrapper = CallWrapperOf(frame.fp);
  if (wrapper == 0 || frame.fp < frame.sp) return Outcome::kBroken;
  return LeaveBy(wrapper + layout_.anchor.in_call_wrapper, frame);
}

FrameChain::End FrameChain::LeaveBy(uintptr_t anchor, arch::Frame& frame) {
  if (!stack_.Holds(anchor + layout_.anchor.size)) return Outcome::kBroken;
  frame = FrameOfAnchor(anchor);
  if (frame.sp == 0) return Outcome::kWhole;
  called_java_ = false;
  return std::nullopt;
}

arch::Frame FrameChain::FrameOfAnchor(uintptr_t anchor) const {
  const auto sp = PeekGuess<uintptr_t>(anchor + layout_.anchor.sp);
  const auto pc = PeekGuess<uintptr_t>(anchor + layout_.anchor.pc);
  return {pc != 0 ? pc : arch::PcOfAnchor(stack_, sp), sp,
          PeekGuess<uintptr_t>(anchor + layout_.anchor.fp)};
}

// Like the JVM's own frames under a call back into Java, stubs are shown only on top.
FrameChain::End FrameChain::StepStub(arch::Frame& frame, bool is_first) {
  const Blob stub = FindBlob(layout_, frame.pc);
  if (!stub || stub.is_nmethod) return Outcome::kBroken;
  if (called_java_) return StepUpcall(stub, frame);
  if (stub.frame_size == 0) return Outcome::kBroken;
  if (is_first && shows_stubs_) AddStub(frame.pc);
  frame = arch::CallerAbove(stack_, arch::ReturnSlotOfSize(frame.sp, stub.frame_size));
  if (is_first && DeoptimizedFrames() != 0 && layout_.interpreter.Contains(frame.pc)) {
    return StepSkeletons(DeoptimizedFrames(), frame);
  }
  return std::nullopt;
}

// The foreign function API's way into Java. Its frame holds the anchor, and then the thread.
FrameChain::End FrameChain::StepUpcall(const Blob& stub, arch::Frame& frame) {
  constexpr size_t kLargestFrame = 4096;
  if (!memory_.Holds(Peek<uintptr_t>(stub.address + layout_.blob.name), "upcall_stub") ||
      frame.fp - frame.sp > kLargestFrame) {
    return Outcome::kBroken;
  }
  for (uintptr_t slot = frame.fp; slot >= frame.sp + layout_.anchor.size; slot -= kWord) {
    if (stack_.At(slot) == thread_) return LeaveBy(slot - layout_.anchor.size, frame);
  }
  return Outcome::kBroken;
}

// Deoptimization links empty interpreted frames first, and fills them from its list afterwards.
FrameChain::End FrameChain::StepSkeletons(uintptr_t list, arch::Frame& frame) {
  const auto& fields = layout_.deoptimized_frames;
  const size_t count = memory_.Read<uint32_t>(list + fields.count);
  if (count == 0 || count > Site::kMostMethods) return Outcome::kBroken;
  for (size_t i = 0; i < count; ++i) {
    const uintptr_t element = list + fields.first + i * fields.stride;
    const auto method = methods_.At(memory_.Read<uintptr_t>(element + fields.method));
    if (!method || !layout_.interpreter.Contains(frame.pc)) return Outcome::kBroken;
    Add({memory_.Read<int32_t>(element + fields.bci), RawKind::kInterpreted, method->id});
    const uintptr_t caller_sp = stack_.At(frame.fp, arch::kCallerSpSlot);
    frame = arch::CallerAbove(stack_, arch::ReturnSlotOfFp(frame.fp));
    if (!layout_.interpreter.Contains(frame.pc)) frame.sp = caller_sp;
  }
  called_java_ = true;
  return std::nullopt;
}

}  // namespace candor
