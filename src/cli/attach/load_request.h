#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "src/cli/attach/proc_entry.h"
#include "src/control/descriptor.h"

namespace candor {

// HotSpot hangs up on a longer path or longer options.
inline constexpr size_t kLongestAttachArgument = 1024;

struct LoadReply {
  std::optional<int> agent_result;  // of Agent_OnAttach, if it was called
  std::string complaint;            // otherwise, in one line; JDK 8 makes none
};

LoadReply ParseLoadReply(std::string_view reply);

// Sends `load` to the attach listener, which takes one request a connection. `library` goes to
// dlopen as it is. Throws if no reply comes.
LoadReply RequestLoad(const ProcEntry& process, Descriptor listener, const std::string& library,
                      const std::string& options);

}  // namespace candor
