#include "src/analysis/methods/user_code.h"

#include "src/analysis/methods/names.h"

namespace candor {

bool IsUserCode(std::string_view method, const std::vector<std::string>& prefixes) {
  return prefixes.empty() ? !IsStandardLibrary(method) : HasAnyPrefix(method, prefixes);
}

UserSite UserSiteOf(const Profile& profile, StackId stack,
                    const std::vector<std::string>& prefixes) {
  UserSite innermost;
  std::string_view called;
  for (; stack != StackTree::kEmpty; stack = profile.stacks.Caller(stack)) {
    const Frame& frame = profile.frames[profile.stacks.Leaf(stack)];
    const std::string& name = profile.functions[frame.function].name;
    if (!IsJavaMethod(name, frame.kind) || name.find("$$Lambda") != std::string::npos) continue;
    if (IsUserCode(name, prefixes)) return {name, frame.line, std::string(called)};
    if (called.empty()) innermost = {name, frame.line};
    called = name;
  }
  return innermost;
}

std::string_view LeafNameOf(const Profile& profile, StackId stack) {
  if (stack == StackTree::kEmpty) return "";
  return profile.functions[profile.frames[profile.stacks.Leaf(stack)].function].name;
}

}  // namespace candor
