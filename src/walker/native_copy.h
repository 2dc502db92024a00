#pragma once

#include <optional>
#include <span>

#include "src/jvm/vm_layout.h"
#include "src/walker/walk.h"

namespace candor {

// What the processor needs to unwind the native frames on top of an interrupted thread's stack.
struct NativeCopy {
  NativeHeader header;
  std::span<const std::byte> stack;  // still in place, and readable
};

// For the thread itself, as in its signal handler. Nothing if Java code or one of its stubs is
// running.
std::optional<NativeCopy> ChooseNativeCopy(const void* context, const Walk& java,
                                           const AddressRange& code_cache);

}  // namespace candor
