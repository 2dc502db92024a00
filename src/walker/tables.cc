#include "src/walker/tables.h"

#include "src/walker/table_walk.h"

namespace candor {
namespace {

uintptr_t ThreadOf(const VmLayout& layout, JNIEnv* jni) {
  return reinterpret_cast<uintptr_t>(jni) - layout.thread.jni_env;
}

// Empty unless the thread is on its own stack, where all above a readable page is readable. The
// handler's own frame proves that, unless it was given another stack.
Stack StackOf(const VmLayout& layout, uintptr_t thread, uintptr_t sp) {
  const auto base = Peek<uintptr_t>(thread + layout.thread.stack_base);
  const AddressRange whole{base - Peek<size_t>(thread + layout.thread.stack_size), base};
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  const uintptr_t lowest = sp - cpu::kRedZone;
  const bool is_readable = whole.Contains(here) ? here <= lowest : Memory().CanRead(lowest, kWord);
  if (!whole.Contains(lowest) || !whole.Contains(sp) || !is_readable) return Stack({});
  return Stack({lowest, base});
}

}  // namespace

Walk WalkWithTables(const VmLayout& layout, DecodeCache& cache, JNIEnv* jni, const void* context,
                    std::span<RawFrame> frames) {
  const uintptr_t thread = ThreadOf(layout, jni);
  const Stack stack = StackOf(layout, thread, cpu::Registers(context).Top().sp);
  return TableWalk(layout, cache, thread, stack, context, frames).Run();
}

bool IsInCompiledBody(const VmLayout& layout, JNIEnv* jni, const void* context) {
  const cpu::Frame top = cpu::Registers(context).Top();
  const Blob blob = FindBlob(layout, top.pc);
  if (!blob.IsMethod() || layout.nmethod.tier.In(blob.address) == 0 ||
      top.pc >= layout.nmethod.stubs.In(blob.address)) {
    return false;
  }
  const Stack stack = StackOf(layout, ThreadOf(layout, jni), top.sp);
  const auto [caller, has_frame] =
      cpu::CallerOfCompiled(stack, top, blob.frame_size, IsInPrologue(layout, blob, top.pc));
  return has_frame && layout.code_cache.Contains(caller.pc);
}

}  // namespace candor
