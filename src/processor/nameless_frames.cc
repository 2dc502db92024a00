#include "src/processor/nameless_frames.h"

#include <tsl/robin_map.h>

#include "src/processor/frame_table.h"

namespace candor {

std::vector<NamedNativeFrame> NamelessFrames::NameIn(Profile& profile) const {
  if (frames.empty()) return {};
  tsl::robin_map<std::string, uint32_t> functions;
  for (uint32_t id = 0; id < profile.functions.size(); ++id) {
    if (profile.functions[id].signature.empty()) functions.emplace(profile.functions[id].name, id);
  }
  std::vector<NamedNativeFrame> named;
  for (const NativeName& found : describe()) {
    const size_t i = named.size();
    const std::string name = found.function.empty() ? InBrackets(found.library) : found.function;
    const FrameKind kind = found.library == "libjvm.so" ? FrameKind::kJvm : FrameKind::kNative;
    const auto [function, is_new] = functions.try_emplace(name, profile.functions.size());
    if (is_new) profile.functions.push_back({name});
    profile.frames[places[i]] = {function->second, 0, kind};
    named.push_back({frames[i], name, kind});
  }
  return named;
}

}  // namespace candor
