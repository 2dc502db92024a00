#pragma once

#include <optional>
#include <string_view>

#include "src/jvm/vm_tables.h"

namespace candor {

// One of the JVM's -XX flags.
struct VmFlag {
  void* value;
  bool is_default;
};

std::optional<VmFlag> FindVmFlag(const VmTables& tables, std::string_view name);
bool IsFlagOn(const VmTables& tables, std::string_view name, bool if_missing = false);

// Makes the JIT compilers record which method and line every instruction comes from, not only the
// safepoints, without which inlined methods go missing. Enabling CompiledMethodLoad would do the
// same, but costs an event for each compilation and has crashed JVMs (JDK-8173361, JDK-8212160).
// It stays off if the user has turned it off, or the flag cannot be found.
enum class DebugInfo : uint8_t { kOff, kFromNowOn, kAlwaysOn };
DebugInfo EnableDebugNonSafepoints(const VmTables& tables);

}  // namespace candor
