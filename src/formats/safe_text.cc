#include "src/formats/safe_text.h"

#include <utf8.h>

#include <iterator>

namespace candor {
namespace {

bool IsControl(char32_t code) {
  const bool reorders_text =
      (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  const bool separates_lines = code == 0x2028 || code == 0x2029;
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || separates_lines || reorders_text;
}

}  // namespace

std::string SafeText(std::string_view text) {
  std::string safe;
  for (const char32_t code : utf8::utf8to32(utf8::replace_invalid(text))) {
    utf8::append(IsControl(code) ? U'_' : code, std::back_inserter(safe));
  }
  return safe;
}

}  // namespace candor
