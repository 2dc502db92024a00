#include "src/formats/read/frame_text.h"

#include <algorithm>
#include <charconv>

namespace candor {
namespace {

bool Has(std::string_view text, std::string_view part) { return text.find(part) != kNowhere; }
bool IsCapital(char letter) { return letter >= 'A' && letter <= 'Z'; }

std::optional<int32_t> WholeNumber(std::string_view text) {
  int32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < 0) return std::nullopt;
  return number;
}

std::optional<FrameKind> KindOfSuffix(std::string_view text) {
  if (text.size() <= 4 || !text.ends_with(']') || text.substr(text.size() - 4, 2) != "_[") {
    return std::nullopt;
  }
  switch (text[text.size() - 2]) {
    case '0':
      return FrameKind::kInterpreted;
    case '1':
      return FrameKind::kC1;
    case 'j':
      return FrameKind::kC2;
    case 'i':
      return FrameKind::kInlined;
    case 's':
      return FrameKind::kStub;
    case 'k':
      return FrameKind::kKernel;
    case 'n':
      return FrameKind::kNative;
    case 'v':
      return FrameKind::kJvm;
    default:
      return std::nullopt;
  }
}

FrameKind GuessKind(std::string_view name) {
  if (name.starts_with('[') && name.ends_with(']')) return FrameKind::kMarker;
  if (Has(name, "::")) return FrameKind::kJvm;
  name = name.substr(0, name.find('('));
  // Libraries and the compiler's clones have dots too.
  const bool is_native = name.starts_with('/') || name.ends_with(".so") || Has(name, ".so.") ||
                         name.ends_with(".cold") || Has(name, ".isra.") || Has(name, ".part.") ||
                         Has(name, ".constprop.");
  return Has(name, ".") && !is_native ? FrameKind::kJava : FrameKind::kNative;
}

}  // namespace

FrameParts ParseFrame(std::string_view text) {
  const std::optional<FrameKind> kind = KindOfSuffix(text);
  if (kind) text.remove_suffix(4);
  FrameParts parts{.name = text};
  // Without a dot it is no method or file, but perhaps a thread such as `http:8080`.
  const size_t colon = text.rfind(':');
  if (colon != kNowhere && Has(text.substr(0, colon), ".")) {
    if (const std::optional<int32_t> line = WholeNumber(text.substr(colon + 1))) {
      parts = {text.substr(0, colon), *line};
    }
  }
  parts.kind = kind ? *kind : GuessKind(parts.name);
  return parts;
}

std::optional<Thread> ParseThread(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  text = text.substr(1, text.size() - 2);
  const size_t key = text.rfind("tid=");
  if (key == kNowhere || (key > 0 && text[key - 1] != ' ')) return std::nullopt;
  const std::optional<int32_t> tid = WholeNumber(text.substr(key + 4));
  if (!tid) return std::nullopt;
  return Thread{std::string(text.substr(0, key > 0 ? key - 1 : 0)), *tid};
}

ClassLook LooksLikeClass(std::string_view name) {
  if (name.empty() || name.find_first_of("/:( <!") != kNowhere) return ClassLook::kNo;
  if (name.ends_with("[]")) return ClassLook::kYes;
  const size_t dot = name.rfind('.');
  if (dot == kNowhere) return IsCapital(name[0]) ? ClassLook::kPerhaps : ClassLook::kNo;
  if (IsCapital(name[0]) || name.ends_with('.') || !IsCapital(name[dot + 1])) return ClassLook::kNo;
  const std::string_view package = name.substr(0, dot);
  return Has(package, ".") && std::ranges::none_of(package, IsCapital) ? ClassLook::kYes
                                                                       : ClassLook::kPerhaps;
}

}  // namespace candor
