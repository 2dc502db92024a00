#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/profile/profile.h"

// What can be told from a frame's name. Collapsed stacks seldom give kinds, so names must do.
namespace candor {

bool IsJavaMethod(std::string_view name, FrameKind kind);

// Not a real frame, such as `[truncated]` or `[main tid=7]`; `[libc.so.6]` and `[stub]` are real.
bool IsMarker(std::string_view name);

// Of the JDK's, Kotlin's or Scala's own classes.
bool IsStandardLibrary(std::string_view method);

// `com.shop` covers `com/shop/Cart.add` and not `com/shopping/Cart.add`.
bool HasAnyPrefix(std::string_view method, const std::vector<std::string>& prefixes);

// With `/`, `::` and `#` as dots, and without a signature.
std::string Dotted(std::string_view name);

// What a thread without Java frames is doing, from its name or a frame's. The later, the surer.
enum class JvmWork : uint8_t { kUnknown, kOther, kCollecting, kCompiling };
JvmWork JvmWorkOf(std::string_view name);

}  // namespace candor
