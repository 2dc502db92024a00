#pragma once

#include <string>
#include <string_view>

// From the JVM's spelling of names to the profile's. Pure; callable from any thread.
namespace candor {

// JVMTI's modified UTF-8 as UTF-8. Half a surrogate pair becomes U+FFFD.
std::string FromModifiedUtf8(std::string_view text);

// `Ljava/util/Map;` is `java/util/Map`. A generated class loses the counter and address that would
// differ in the next run: `LMain$$Lambda$14.0x0000000800c01000;` is `Main$$Lambda`.
std::string ClassName(std::string_view signature);

// As in Java source: `java.lang.String`, `byte[]`.
std::string TypeName(std::string_view signature);

// Whether the class is hidden or, before JDK 15, anonymous. Such a class can unload before its
// loader.
bool IsHiddenClass(std::string_view signature);

}  // namespace candor
