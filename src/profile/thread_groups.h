#pragma once

#include <cstdint>
#include <string>

namespace candor {

// Threads that are shown as one. Pure; callable from any thread.

// From here on a tid is no kernel's, but that of a group, such as the unmounted virtual threads
// with like names. A group's sample stands for the time of many threads.
inline constexpr int32_t kFirstGroupTid = 5'000'000;
constexpr bool IsGroup(int32_t tid) { return tid >= kFirstGroupTid; }

// `job-7f3a of 12` gives `job-* of *`.
std::string NamePattern(const std::string& name);

}  // namespace candor
