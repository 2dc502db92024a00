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

// The scheduler's periods so far, and those in which it held the group back.
struct Throttling {
  int64_t periods = 0;
  int64_t throttled = 0;
};

// Of the group that was held back most often.
Throttling ReadThrottling(const std::function<std::string(const std::string&)>& read);

}  // namespace candor
