#pragma once

#include <array>
#include <functional>
#include <string>

#include "src/base/descriptor.h"
#include "src/cli/attach/proc_entry.h"

namespace candor {

// HotSpot hangs up on a longer argument.
inline constexpr size_t kLongestAttachArgument = 1024;

// Sends a command to the attach listener, which takes one a connection, and returns the reply,
// whose first line is a status. `while_waiting` is called several times a second, and gives up by
// throwing. Throws if the JVM hangs up without a reply.
std::string AskListener(const ProcEntry& process, Descriptor listener, const std::string& command,
                        const std::array<std::string, 3>& arguments,
                        const std::function<void()>& while_waiting);

}  // namespace candor
