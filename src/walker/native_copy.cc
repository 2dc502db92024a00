#include "src/walker/native_copy.h"

#include <algorithm>

#include "src/arch/arch.h"
#include "src/walker/memory.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace candor {
namespace {

// The C2 compiler's stacks, the deepest of the JVM's own, take about 17 KB.
constexpr size_t kLargestCopy = 32 << 10;

uintptr_t ReadableEnd(uintptr_t start, uintptr_t limit) {
  Memory memory;
  uintptr_t end = start;
  while (end < limit && memory.CanRead(end, 1)) end = (end | (arch::kSmallestPage - 1)) + 1;
  return std::min(end, limit);
}

}  // namespace

std::optional<NativeCopy> ChooseNativeCopy(const void* context, const Walk& java,
                                           const AddressRange& code_cache) {
  const arch::Registers registers(context);
  const bool is_in_stub = code_cache.Contains(registers.Top().pc);
  if (is_in_stub && java.outcome != Outcome::kNoJavaFrames) return std::nullopt;
  const uintptr_t sp = registers.Top().sp;
  const uintptr_t start = sp - arch::kRedZone;
  const AddressRange most{start, start + kLargestCopy};
  uintptr_t end = java.native_end != 0 ? java.native_end : arch::ThreadDescriptor();
  // The handler runs right under the red zone, unless the thread has given it another stack.
  const bool is_same_stack = start - reinterpret_cast<uintptr_t>(&registers) < kLargestCopy;
  if (!is_same_stack || !most.Contains(end)) end = ReadableEnd(start, most.end);

  NativeCopy copy;
  registers.SaveTo(copy.header.registers);
  if (is_in_stub) {
    copy.header.stub = registers.Top().pc;
    registers.ReturnFromStub(arch::Stack({start, end}), copy.header.registers);
  }
  copy.header.stack_start = start;
  copy.header.expected_end = java.native_end;
  copy.header.is_end_inferred = java.native_end_is_inferred;
  copy.header.code_cache_begin = code_cache.begin;
  copy.header.code_cache_end = code_cache.end;
  copy.stack = {reinterpret_cast<const std::byte*>(start), end - start};
#ifdef __SANITIZE_ADDRESS__
  // The stack is copied whole, with the guards between its variables.
  ASAN_UNPOISON_MEMORY_REGION(copy.stack.data(), copy.stack.size());
#endif
  return copy;
}

}  // namespace candor
