#pragma once

#include <string>
#include <string_view>

namespace candor::classfile {

// Has each constructor of java.lang.Throwable call a hook. They all begin with `cause = this`, and
// that store becomes a call of the same length and the same effect on the stack:
//
//   static native void made(Throwable self, Throwable cause);  // which must store the cause
inline constexpr const char* kMadeClass = "java/lang/CandorThrowable";
inline constexpr const char* kMade = "made";
inline constexpr const char* kMadeType = "(Ljava/lang/Throwable;Ljava/lang/Throwable;)V";

std::string MadeClass();

// Throws Unfit if it has no such store.
std::string RewriteThrowable(std::string_view file);

}  // namespace candor::classfile
