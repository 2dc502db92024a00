#include "src/jvm/vm_tables.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>

namespace candor {
namespace {

constexpr std::array kUsedSymbols = {
    "JVM_FindClassFromBootLoader",
    "gHotSpotVMIntConstantEntryArrayStride",
    "gHotSpotVMIntConstantEntryNameOffset",
    "gHotSpotVMIntConstantEntryValueOffset",
    "gHotSpotVMIntConstants",
    "gHotSpotVMStructEntryAddressOffset",
    "gHotSpotVMStructEntryArrayStride",
    "gHotSpotVMStructEntryFieldNameOffset",
    "gHotSpotVMStructEntryOffsetOffset",
    "gHotSpotVMStructEntryTypeNameOffset",
    "gHotSpotVMStructEntryTypeStringOffset",
    "gHotSpotVMStructs",
    "gHotSpotVMTypeEntryArrayStride",
    "gHotSpotVMTypeEntrySizeOffset",
    "gHotSpotVMTypeEntryTypeNameOffset",
    "gHotSpotVMTypes",
};

bool NamedAt(uintptr_t address, VmTables::Names names) {
  const char* const name = Peek<const char*>(address);
  return name != nullptr && std::ranges::count(names, std::string_view(name)) > 0;
}

// Every table ends at an entry without a name. Returns zero if none matches.
template <typename Predicate>
uintptr_t FindEntry(uintptr_t table, size_t stride, size_t name_offset, Predicate matches) {
  if (table == 0 || stride == 0) return 0;
  for (uintptr_t entry = table; Peek<uintptr_t>(entry + name_offset) != 0; entry += stride) {
    if (matches(entry)) return entry;
  }
  return 0;
}

}  // namespace

VmTables::VmTables(JavaVM* vm) {
  // Through its own handle, as a program that embeds the JVM may have loaded it privately.
  Dl_info found{};
  if (dladdr(reinterpret_cast<void*>(vm->functions->GetEnv), &found) != 0) {
    library_ = dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }
  for (const char* name : kUsedSymbols) symbols_[name] = Symbol(name);
}

void* VmTables::Symbol(const char* name) const {
  return library_ == nullptr ? nullptr : dlsym(library_, name);
}

jclass VmTables::FindBootClass(JNIEnv* jni, const char* name) const {
  const auto find = reinterpret_cast<jclass (*)(JNIEnv*, const char*)>(
      symbols_.at("JVM_FindClassFromBootLoader"));
  jclass found = find == nullptr ? nullptr : find(jni, name);
  jni->ExceptionClear();
  return found;
}

uintptr_t VmTables::Exported(const char* name) const {
  const void* const variable = symbols_.at(name);
  return variable == nullptr ? 0 : *static_cast<const uintptr_t*>(variable);
}

uintptr_t VmTables::FindField(Names types, Names fields) const {
  const size_t type_offset = Exported("gHotSpotVMStructEntryTypeNameOffset");
  const size_t field_offset = Exported("gHotSpotVMStructEntryFieldNameOffset");
  return FindEntry(Exported("gHotSpotVMStructs"), Exported("gHotSpotVMStructEntryArrayStride"),
                   type_offset, [&](uintptr_t entry) {
                     return NamedAt(entry + type_offset, types) &&
                            NamedAt(entry + field_offset, fields);
                   });
}

std::optional<size_t> VmTables::Offset(Names types, Names fields) const {
  const uintptr_t entry = FindField(types, fields);
  if (entry == 0) return std::nullopt;
  return Peek<size_t>(entry + Exported("gHotSpotVMStructEntryOffsetOffset"));
}

std::optional<uintptr_t> VmTables::StaticAddress(Names types, Names fields) const {
  const uintptr_t entry = FindField(types, fields);
  if (entry == 0) return std::nullopt;
  return Peek<uintptr_t>(entry + Exported("gHotSpotVMStructEntryAddressOffset"));
}

std::optional<size_t> VmTables::SizeOf(Names types) const {
  const size_t name_offset = Exported("gHotSpotVMTypeEntryTypeNameOffset");
  const uintptr_t entry = FindEntry(
      Exported("gHotSpotVMTypes"), Exported("gHotSpotVMTypeEntryArrayStride"), name_offset,
      [&](uintptr_t candidate) { return NamedAt(candidate + name_offset, types); });
  if (entry == 0) return std::nullopt;
  return Peek<size_t>(entry + Exported("gHotSpotVMTypeEntrySizeOffset"));
}

std::optional<int32_t> VmTables::Constant(std::string_view name) const {
  const size_t name_offset = Exported("gHotSpotVMIntConstantEntryNameOffset");
  const uintptr_t entry = FindEntry(
      Exported("gHotSpotVMIntConstants"), Exported("gHotSpotVMIntConstantEntryArrayStride"),
      name_offset, [&](uintptr_t candidate) { return NamedAt(candidate + name_offset, {name}); });
  if (entry == 0) return std::nullopt;
  return Peek<int32_t>(entry + Exported("gHotSpotVMIntConstantEntryValueOffset"));
}

std::string_view VmTables::TypeOf(Names types, Names fields) const {
  const uintptr_t entry = FindField(types, fields);
  if (entry == 0) return {};
  const char* const type =
      Peek<const char*>(entry + Exported("gHotSpotVMStructEntryTypeStringOffset"));
  return type == nullptr ? "" : type;
}

}  // namespace candor
