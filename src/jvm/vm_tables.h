#pragma once

#include <jni.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace candor {

// Reads a field of one of HotSpot's own objects, which another thread may be changing. The caller
// vouches for the address.
template <typename T>
T Peek(uintptr_t address) {
  return *reinterpret_cast<const volatile T*>(address);
}

// The tables in which libjvm describes its own types, for debuggers. On a JVM that has none, every
// look-up finds nothing. Each is a scan of about a thousand entries; keep the results.
//
// A name that changed between versions is given as a list, and the first that exists is used.
class VmTables {
 public:
  using Names = std::initializer_list<std::string_view>;

  explicit VmTables(JavaVM* vm);

  // Something that libjvm exports, or null.
  void* Symbol(const char* name) const;

  std::optional<size_t> Offset(Names types, Names fields) const;
  std::optional<uintptr_t> StaticAddress(Names types, Names fields) const;
  std::optional<size_t> SizeOf(Names types) const;

 private:
  uintptr_t Exported(const char* name) const;
  uintptr_t FindField(Names types, Names fields) const;

  void* library_ = nullptr;
};

}  // namespace candor
