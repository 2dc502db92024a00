#include "src/jvm/names.h"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <iterator>

namespace candor {
namespace {

constexpr std::string_view kDigits = "0123456789";

std::string_view Unwrapped(std::string_view signature) {
  const bool wrapped = signature.starts_with('L') && signature.ends_with(';');
  return wrapped ? signature.substr(1, signature.size() - 2) : signature;
}

// The JVM appends `/1234` (JDK 8), `/0x1f00` (11) or `.0x1f00` (15 on).
size_t HiddenSuffixStart(std::string_view name) {
  const size_t separator = name.find_last_of("/.");
  const bool numbered = separator != std::string_view::npos &&
                        name.find_first_of(kDigits, separator) == separator + 1;
  return numbered ? separator : std::string_view::npos;
}

// Removes the counter after `stem`, if it ends a package's or the class's name.
void DropCounter(std::string& name, std::string_view stem) {
  const size_t found = name.rfind(stem);
  if (found == std::string::npos) return;
  const size_t start = found + stem.size();
  const size_t digits = start + (name[start] == '$' ? 1 : 0);
  const size_t end = std::min(name.find_first_not_of(kDigits, digits), name.size());
  if (end > digits && (end == name.size() || name[end] == '/')) name.erase(start, end - start);
}

std::string_view PrimitiveName(char code) {
  constexpr std::string_view kCodes = "BCDFIJSZ";
  constexpr std::array<std::string_view, 8> kNames = {"byte", "char", "double", "float",
                                                      "int",  "long", "short",  "boolean"};
  const size_t index = kCodes.find(code);
  return index == std::string_view::npos ? "?" : kNames[index];
}

}  // namespace

std::string FromModifiedUtf8(std::string_view text) {
  // Each sequence of one to three bytes is one UTF-16 unit.
  std::u16string units;
  for (const unsigned char byte : text) {
    if ((byte & 0xc0) == 0x80 && !units.empty()) {
      units.back() = static_cast<char16_t>((units.back() << 6) | (byte & 0x3f));
    } else {
      units.push_back(byte < 0x80 ? byte : byte & (byte < 0xe0 ? 0x1f : 0x0f));
    }
  }
  std::string utf8;
  for (size_t i = 0; i < units.size(); ++i) {
    char32_t code = units[i];
    if ((code & 0xfc00) == 0xd800 && (units[i + 1] & 0xfc00) == 0xdc00) {
      code = 0x10000 + ((code & 0x3ff) << 10) + (units[++i] & 0x3ff);
    } else if ((code & 0xf800) == 0xd800) {
      code = 0xfffd;
    }
    utf8::append(code, std::back_inserter(utf8));
  }
  return utf8;
}

std::string ClassName(std::string_view signature) {
  const std::string_view raw = Unwrapped(signature);
  std::string name = FromModifiedUtf8(raw.substr(0, HiddenSuffixStart(raw)));
  for (const std::string_view stem :
       {"$$Lambda", "$Proxy", "jdk/proxy", "jdk/MHProxy", "reflect/GeneratedMethodAccessor",
        "reflect/GeneratedConstructorAccessor",
        "reflect/GeneratedSerializationConstructorAccessor"}) {
    DropCounter(name, stem);
  }
  return name;
}

std::string TypeName(std::string_view signature) {
  const size_t dimensions = std::min(signature.find_first_not_of('['), signature.size());
  const std::string_view element = signature.substr(dimensions);
  std::string name =
      element.size() == 1 ? std::string(PrimitiveName(element[0])) : ClassName(element);
  std::ranges::replace(name, '/', '.');
  for (size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

bool IsHiddenClass(std::string_view signature) {
  return HiddenSuffixStart(Unwrapped(signature)) != std::string_view::npos;
}

}  // namespace candor
