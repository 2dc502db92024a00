#include "src/sources/trace/untraceable.h"

#include <algorithm>
#include <initializer_list>

namespace candor {
namespace {

bool StartsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view one) { return text.starts_with(one); });
}

bool IsAnyOf(std::string_view text, std::initializer_list<std::string_view> all) {
  return std::ranges::count(all, text) > 0;
}

// JDK 8 does not mark its intrinsics.
bool HasIntrinsicsOnJdk8(std::string_view name) {
  constexpr std::string_view kLang = "java.lang.";
  if (name.starts_with(kLang)) {
    return IsAnyOf(name.substr(kLang.size()),
                   {"Boolean", "Byte", "Character", "Class", "Double", "Float", "Integer", "Long",
                    "Math", "Short", "StrictMath", "String", "StringBuffer", "StringBuilder",
                    "reflect.Array", "reflect.Method"});
  }
  return IsAnyOf(name, {"java.math.BigInteger", "java.nio.Buffer", "java.util.Arrays",
                        "sun.nio.cs.ISO_8859_1$Encoder"}) ||
         StartsWithAny(name, {"com.sun.crypto.provider.", "sun.security.provider."});
}

}  // namespace

// The JVM knows the code of these by heart, or runs it where a thread is half switched. Generated
// classes cannot be replaced, and JDK 8 crashes at the attempt (JDK-8145964).
bool IsOutOfBounds(std::string_view class_name) {
  return class_name.find("$$Lambda") != std::string_view::npos ||
         IsAnyOf(class_name, {"java.lang.Object", "java.lang.CandorTrace", "sun.misc.Unsafe"}) ||
         StartsWithAny(
             class_name,
             {"java.lang.invoke.", "java.lang.ref.", "java.lang.VirtualThread", "jdk.internal.vm.",
              "jdk.internal.misc.", "jdk.internal.reflect.", "sun.reflect.", "sun.invoke."});
}

bool IsOfTheJdk(std::string_view class_name, bool has_boot_loader) {
  return has_boot_loader || StartsWithAny(class_name, {"java.", "jdk.", "sun.", "com.sun.tools.",
                                                       "com.sun.source.", "candor."});
}

std::string_view WhyUntraceable(std::string_view class_name, const classfile::Method& method,
                                int jdk) {
  const auto is_marked = [&](std::string_view end) {
    return std::ranges::any_of(method.annotations, [&](std::string_view type) {
      return type.starts_with("Ljdk/internal/") && type.ends_with(end);
    });
  };
  if ((method.access & classfile::kNative) != 0) return "is native";
  if (is_marked("IntrinsicCandidate;") || (jdk == 8 && HasIntrinsicsOnJdk8(class_name)))
    return "may be replaced by the JIT's own code, whose calls nobody could count";
  if (is_marked("/ChangesCurrentThread;") || is_marked("/JvmtiMountTransition;") ||
      is_marked("/JvmtiHideEvents;") || is_marked("$Scoped;") || is_marked("/Hidden;")) {
    return "is a part of the JVM's own machinery";
  }
  return "";
}

}  // namespace candor
