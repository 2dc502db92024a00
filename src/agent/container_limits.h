#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace candor {

// Zero where there is none.
struct ContainerLimits {
  int64_t millicores = 0;
  int64_t memory_bytes = 0;
};

// The tightest limits on this process's control groups, of version 1 or 2, and on those above them.
// `read` gives a file's text, which is empty if there is no such file.
ContainerLimits ReadContainerLimits(const std::function<std::string(const std::string&)>& read);

}  // namespace candor
