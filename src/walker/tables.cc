#include "src/walker/tables.h"

#include <algorithm>
#include <atomic>

#include "src/walker/table_walk.h"

namespace candor {
namespace {

// Empty unless the thread is on its own stack, where all above a readable page is readable. The
// handler's own frame proves that, unless it was given another stack.
arch::Stack StackOf(const VmLayout& layout, uintptr_t thread, uintptr_t sp) {
  const AddressRange whole = layout.StackOf(thread);
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  const uintptr_t lowest = sp - arch::kRedZone;
  const bool is_readable = whole.Contains(here) ? here <= lowest : Memory().CanRead(lowest, kWord);
  if (!whole.Contains(lowest) || !whole.Contains(sp) || !is_readable) return arch::Stack({});
  return arch::Stack({lowest, whole.end});
}

// For what another thread writes: aarch64 may otherwise read its frames before its anchor.
void KeepReadsInOrder() { std::atomic_thread_fence(std::memory_order_acquire); }

Walk WalkOf(const FrameChain& chain, Outcome outcome, size_t depth) {
  return {chain.Count() > depth ? Outcome::kTruncated : outcome,
          static_cast<uint16_t>(std::min(chain.Count(), depth))};
}

}  // namespace

Walk WalkWithTables(const VmLayout& layout, DecodeCache& cache, JNIEnv* jni, const void* context,
                    std::span<RawFrame> frames) {
  const uintptr_t thread = layout.ThreadOf(jni);
  const arch::Stack stack = StackOf(layout, thread, arch::Registers(context).Top().sp);
  return TableWalk(layout, cache, thread, stack, context, frames).Run();
}

Walk WalkFromOwnAnchor(const VmLayout& layout, DecodeCache& cache, JNIEnv* jni,
                       std::span<RawFrame> frames) {
  const uintptr_t thread = layout.ThreadOf(jni);
  const uintptr_t anchor = thread + layout.thread.anchor;
  const auto sp = Peek<uintptr_t>(anchor + layout.anchor.sp);
  if (sp == 0) return {Outcome::kNoJavaFrames};
  FrameChain chain(layout, cache, thread, StackOf(layout, thread, sp), frames);
  if (chain.DeoptimizedFrames() != 0) return {Outcome::kDeoptimizing};
  chain.HideStubs();
  const Outcome outcome = chain.Follow(chain.FrameOfAnchor(anchor), false);
  if (outcome == Outcome::kBroken) return {outcome};
  return WalkOf(chain, outcome, frames.size() - 1);
}

bool PointsToMethod(const VmLayout& layout, DecodeCache& cache, uintptr_t id) {
  Memory memory;
  return Methods(layout, cache, memory).At(memory.Read<uintptr_t>(id)).has_value();
}

Look LookWithTables(const VmLayout& layout, DecodeCache& cache, JNIEnv* jni,
                    std::span<RawFrame> frames) {
  const uintptr_t thread = layout.ThreadOf(jni);
  const uintptr_t anchor = thread + layout.thread.anchor;
  const auto state = Peek<int32_t>(thread + layout.thread.state);
  if (state == layout.thread.in_java) return {Look::Result::kRunsJava};
  KeepReadsInOrder();
  const ThreadState shown = state == layout.thread.in_vm ? ThreadState::kRunning
                            : Peek<uintptr_t>(thread + layout.thread.pending_monitor) != 0
                                ? ThreadState::kBlocked
                                : ThreadState::kWaiting;
  const bool is_in_native = state == layout.thread.in_native;
  const auto sp = Peek<uintptr_t>(anchor + layout.anchor.sp);
  if (sp == 0) return {Look::Result::kSeen, {Outcome::kNoJavaFrames}, shown, is_in_native};

  FrameChain chain(layout, cache, thread, StackOf(layout, thread, sp), frames);
  const arch::Frame top = chain.FrameOfAnchor(anchor);
  KeepReadsInOrder();
  const Outcome outcome = chain.Follow(top, false);
  KeepReadsInOrder();
  const arch::Frame now = chain.FrameOfAnchor(anchor);
  // Frames under an anchor stay as they are, and a thread that left and came back rarely passes.
  const bool is_suspect =
      outcome == Outcome::kBroken && Peek<int32_t>(thread + layout.thread.state) != state;
  if (now.sp != sp || top.sp != sp || now.pc != top.pc || is_suspect) return {Look::Result::kMoved};
  return {Look::Result::kSeen, WalkOf(chain, outcome, frames.size() - 1), shown, is_in_native};
}

uintptr_t IdentifyWithTables(const VmLayout& layout, JNIEnv* jni) {
  const uintptr_t thread = layout.ThreadOf(jni);
  Memory memory;
  // Destroying a C++ object changes its table of virtual functions. The next thread often gets the
  // same address and the same stack, and differs only in its id.
  const auto os_thread = memory.Read<uintptr_t>(thread + layout.thread.os_thread);
  return memory.Read<uintptr_t>(thread) ^
         memory.Read<uintptr_t>(thread + layout.thread.stack_base) ^
         memory.Read<uint32_t>(os_thread + layout.thread.tid_in_os_thread);
}

bool RunsJavaWithTables(const VmLayout& layout, JNIEnv* jni) {
  return Peek<int32_t>(layout.ThreadOf(jni) + layout.thread.state) == layout.thread.in_java;
}

int32_t CompileIdAt(const VmLayout& layout, const void* context) {
  const Blob blob = FindBlob(layout, arch::Registers(context).Top().pc);
  const bool is_compiled = blob.IsMethod() && layout.nmethod.tier.In(blob.address) != 0;
  return is_compiled ? layout.nmethod.compile_id.In(blob.address) : 0;
}

bool RunsNativeWithTables(const VmLayout& layout, JNIEnv* jni) {
  return Peek<int32_t>(layout.ThreadOf(jni) + layout.thread.state) == layout.thread.in_native;
}

bool IsInCompiledBody(const VmLayout& layout, JNIEnv* jni, const void* context) {
  const arch::Registers registers(context);
  const arch::Frame top = registers.Top();
  const Blob blob = FindBlob(layout, top.pc);
  if (!blob.IsMethod() || layout.nmethod.tier.In(blob.address) == 0 ||
      top.pc >= layout.nmethod.stubs.In(blob.address)) {
    return false;
  }
  const arch::Stack stack = StackOf(layout, layout.ThreadOf(jni), top.sp);
  const auto [caller, has_frame] =
      registers.CallerOfCompiled(stack, blob.frame_size, PrologueDone(layout, blob, top.pc));
  return has_frame && layout.code_cache.Contains(caller.pc);
}

}  // namespace candor
