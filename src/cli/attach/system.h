#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "src/base/descriptor.h"

// Small tools over system calls, for this folder.
namespace candor {

// A path that leads to what is open, wherever that is mounted.
std::string PathTo(const Descriptor& file);

// Up to 64 MiB. Nothing if the file is closed or reading fails.
std::optional<std::string> ReadToEnd(const Descriptor& file);

// Empty if it is not a link.
std::string ReadLink(const Descriptor& folder, const std::string& name);

std::vector<std::string> NamesIn(const Descriptor& folder);
std::string_view BaseName(std::string_view path);
std::string_view FolderOf(std::string_view path);

// The number that `text` starts with, or zero.
uint64_t LeadingNumber(std::string_view text, int base = 10);

// Returns false if the time runs out. Looks often at first, when the answer usually comes.
template <typename Condition>
bool PollUntil(std::chrono::milliseconds patience, Condition holds) {
  using std::chrono::microseconds;
  const auto start = std::chrono::steady_clock::now();
  while (!holds()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited >= patience) return false;
    std::this_thread::sleep_for(microseconds(waited < microseconds(100'000) ? 200 : 5'000));
  }
  return true;
}

}  // namespace candor
