#include "src/formats/view.h"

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
    default:
      return "";
  }
}

}  // namespace

std::string FrameText(const Profile& profile, const Frame& frame, const View& view) {
  const Function& function = profile.functions[frame.function];
  std::string text = function.name;
  if (view.signatures) text += function.signature;
  if (view.lines && frame.line > 0) text += ":" + std::to_string(frame.line);
  if (view.kinds) text += SuffixOf(frame.kind);
  return text;
}

std::string ThreadText(const Thread& thread, const View& view) {
  return "[" + thread.name + (view.threads ? " tid=" + std::to_string(thread.tid) : "") + "]";
}

}  // namespace candor
