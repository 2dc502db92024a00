#include "src/walker/native_copy.h"

#include <algorithm>

#include "src/walker/x86_64.h"

namespace candor {
namespace {

// The C2 compiler's stacks, the deepest of the JVM's own, take about 17 KB.
constexpr size_t kLargestCopy = 32 << 10;

uintptr_t ReadableEnd(uintptr_t start, uintptr_t limit) {
  constexpr uintptr_t kPage = 4096;
  Memory memory;
  uintptr_t end = start;
  while (end < limit && memory.CanRead(end, 1)) end = (end | (kPage - 1)) + 1;
  return std::min(end, limit);
}

}  // namespace

std::optional<NativeCopy> ChooseNativeCopy(const void* context, const Walk& java,
                                           const AddressRange& code_cache) {
  const cpu::Registers registers(context);
  const bool is_in_stub = code_cache.Contains(registers.Top().pc);
  if (is_in_stub && java.outcome != Outcome::kNoJavaFrames) return std::nullopt;
  const uintptr_t sp = registers.Top().sp;
  const uintptr_t start = sp - cpu::kRedZone;
  const AddressRange most{start, start + kLargestCopy};
  uintptr_t end = java.native_end != 0 ? java.native_end : cpu::ThreadDescriptor();
  // The handler runs right under the red zone, unless the thread has given it another stack.
  const bool is_same_stack = start - reinterpret_cast<uintptr_t>(&registers) < kLargestCopy;
  if (!is_same_stack || !most.Contains(end)) end = ReadableEnd(start, most.end);

  NativeCopy copy;
  std::ranges::copy(registers.Saved(), copy.header.registers.begin());
  if (is_in_stub) {
    copy.header.stub = registers.Top().pc;
    cpu::ReturnFromStub(Stack({start, end}), copy.header.registers);
  }
  copy.header.stack_start = start;
  copy.header.expected_end = java.native_end;
  copy.header.is_end_inferred = java.native_end_is_inferred;
  copy.header.code_cache_begin = code_cache.begin;
  copy.header.code_cache_end = code_cache.end;
  copy.stack = {reinterpret_cast<const std::byte*>(start), end - start};
  return copy;
}

}  // namespace candor
