#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "src/base/descriptor.h"
#include "src/cli/attach/proc_entry.h"

namespace candor {

struct LoadReply {
  std::optional<int> agent_result;  // of Agent_OnAttach, if it was called
  std::string complaint;            // otherwise, in one line; JDK 8 makes none
};

LoadReply ParseLoadReply(std::string_view reply);

// Sends `load` to the attach listener. `library` goes to dlopen as it is. Throws if no reply comes.
LoadReply RequestLoad(const ProcEntry& process, Descriptor listener, const std::string& library,
                      const std::string& options);

}  // namespace candor
