#pragma once

#include <jni.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string_view>

#include "src/jvm/vm_layout.h"

namespace candor {

// The tables in which libjvm describes its own types, for debuggers. On a JVM that has none, every
// look-up finds nothing. Each is a scan of about a thousand entries; keep the results.
//
// A name that changed between versions is given as a list, and the first that exists is used.
class VmTables {
 public:
  using Names = std::initializer_list<std::string_view>;

  explicit VmTables(JavaVM* vm);

  // Something that libjvm exports, or null. This waits for any dlopen that is under way, and so is
  // only for setting up; the other members never call the loader.
  void* Symbol(const char* name) const;

  // A local reference, or null. Unlike FindClass, this runs no Java code and initializes nothing.
  jclass FindBootClass(JNIEnv* jni, const char* name) const;

  std::optional<size_t> Offset(Names types, Names fields) const;
  std::optional<uintptr_t> StaticAddress(Names types, Names fields) const;
  std::optional<size_t> SizeOf(Names types) const;
  std::optional<int32_t> Constant(std::string_view name) const;

  // The field's C++ type, or nothing.
  std::string_view TypeOf(Names types, Names fields) const;

 private:
  uintptr_t Exported(const char* name) const;
  uintptr_t FindField(Names types, Names fields) const;

  void* library_ = nullptr;
  std::map<std::string_view, void*> symbols_;
};

}  // namespace candor
