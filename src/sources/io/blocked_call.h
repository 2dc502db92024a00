#pragma once

#include <sys/types.h>

#include <optional>

namespace candor {

// The descriptor of the socket or file call in which the kernel has that thread of this process.
std::optional<int> DescriptorThatBlocks(pid_t tid);

}  // namespace candor
