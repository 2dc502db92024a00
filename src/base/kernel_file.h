#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <string>

#include "src/base/descriptor.h"

namespace candor {

// The text of a file in /proc or /sys; empty if there is none.
inline std::string KernelFile(const std::string& path) {
  constexpr size_t kMostBytes = 1 << 20;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> block{};
  while (file.IsOpen() && text.size() < kMostBytes) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(file.Get(), block.data(), block.size()));
    if (size <= 0) break;
    text.append(block.data(), size);
  }
  return text;
}

}  // namespace candor
