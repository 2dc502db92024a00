#include "src/formats/view.h"

#include <algorithm>
#include <string_view>

namespace candor {
namespace {

// flamegraph.pl colours by `_[j]` and `_[i]`; async-profiler's tools know `_[0]` and `_[1]` too.
std::string_view SuffixOf(FrameKind kind) {
  switch (kind) {
    case FrameKind::kInterpreted:
      return "_[0]";
    case FrameKind::kC1:
      return "_[1]";
    case FrameKind::kC2:
      return "_[j]";
    case FrameKind::kInlined:
      return "_[i]";
    case FrameKind::kStub:
      return "_[s]";
    case FrameKind::kNative:
      return "_[n]";
    case FrameKind::kJvm:
      return "_[v]";
    case FrameKind::kKernel:
      return "_[k]";
    default:
      return "";
  }
}

}  // namespace

std::string Styled(std::string name, const View& view) {
  if ((!view.drops_packages && !view.has_dots) || name.starts_with('[') || name.starts_with('/'))
    return name;
  const size_t slash = name.rfind('/', name.find('('));
  if (view.drops_packages && slash != std::string::npos) name.erase(0, slash + 1);
  if (view.has_dots) std::ranges::replace(name, '/', '.');
  return name;
}

std::string FrameText(const Profile& profile, const Frame& frame, const View& view) {
  const Function& function = profile.functions[frame.function];
  std::string text = function.name;
  if (view.signatures) text += function.signature;
  if (frame.kind <= FrameKind::kInlined) text = Styled(std::move(text), view);
  if (view.lines && frame.line > 0) text += ":" + std::to_string(frame.line);
  if (view.kinds) text += SuffixOf(frame.kind);
  return text;
}

std::string ThreadText(const Thread& thread, const View& view) {
  return "[" + thread.name + (view.threads ? " tid=" + std::to_string(thread.tid) : "") + "]";
}

}  // namespace candor
