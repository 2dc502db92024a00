#include "src/jvm/vm_flags.h"

namespace candor {

std::optional<VmFlag> FindVmFlag(const VmTables& tables, std::string_view name) {
  const VmTables::Names type = {"JVMFlag", "Flag"};
  const auto first = tables.StaticAddress(type, {"flags"});
  const auto count = tables.StaticAddress(type, {"numFlags"});
  const auto size = tables.SizeOf(type);
  const auto name_offset = tables.Offset(type, {"_name"});
  const auto value_offset = tables.Offset(type, {"_addr"});
  const auto bits_offset = tables.Offset(type, {"_flags"});
  if (!first || !count || !size || !name_offset || !value_offset || !bits_offset)
    return std::nullopt;

  constexpr uint32_t kOriginMask = 0xf;
  for (size_t i = 0; i < Peek<size_t>(*count); ++i) {
    const uintptr_t flag = Peek<uintptr_t>(*first) + i * *size;
    const char* const flag_name = Peek<const char*>(flag + *name_offset);
    if (flag_name != nullptr && flag_name == name) {
      return VmFlag{Peek<void*>(flag + *value_offset),
                    (Peek<uint32_t>(flag + *bits_offset) & kOriginMask) == 0};
    }
  }
  return std::nullopt;
}

bool IsFlagOn(const VmTables& tables, std::string_view name, bool if_missing) {
  const std::optional<VmFlag> flag = FindVmFlag(tables, name);
  return flag ? *static_cast<const bool*>(flag->value) : if_missing;
}

DebugInfo EnableDebugNonSafepoints(const VmTables& tables) {
  const std::optional<VmFlag> flag = FindVmFlag(tables, "DebugNonSafepoints");
  if (!flag) return DebugInfo::kOff;
  bool& enabled = *static_cast<bool*>(flag->value);
  if (enabled) return DebugInfo::kAlwaysOn;
  enabled = flag->is_default;
  return enabled ? DebugInfo::kFromNowOn : DebugInfo::kOff;
}

}  // namespace candor
