#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Adds the calls of hooks.h to some methods of a class file. Lines, handlers and local variables
// keep their meaning, and the class gains no member. Pure; callable from any thread.
namespace candor::classfile {

inline constexpr uint32_t kMagic = 0xcafebabe;

enum Access : uint16_t { kStatic = 0x8, kBridge = 0x40, kNative = 0x100, kAbstract = 0x400 };

// Its texts lie in the class file, in modified UTF-8.
struct Method {
  std::string_view name;
  std::string_view descriptor;
  uint16_t access;
  std::vector<std::string_view> annotations{};  // such as `Ljava/lang/Deprecated;`
};

struct Rewritten {
  struct Outcome {
    uint32_t id;
    std::string why_not;  // in words that follow "it"; empty if the method has its hooks
  };

  std::string bytes;  // empty if nothing has changed
  std::vector<Outcome> outcomes;
};

// `choose` gives the id that a method is to enter with, or nothing to leave it alone. Throws Unfit
// if the class as a whole cannot be read.
Rewritten RewriteClass(std::string_view file, std::string_view hook_class,
                       const std::function<std::optional<uint32_t>(const Method&)>& choose);

// As the file spells it; empty if it cannot be read.
std::string_view NameOfClass(std::string_view file);

}  // namespace candor::classfile
