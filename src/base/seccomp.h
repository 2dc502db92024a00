#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

// A seccomp filter can kill or trap for a system call that the program itself never makes, and
// cannot be read. So before Candor makes an unusual call under a filter, a throwaway child does.
namespace candor {

// Give the arguments that a filter may look at, and one that makes the call fail.
struct TrialCall {
  long number;
  std::array<long, 5> arguments{};
};

enum class Verdict : uint8_t {
  kHarmless,  // though it may be refused
  kFatal,
  kUnknown,  // there is a filter, and no child could be made
};

// Of the calling thread's filters. Without any it costs one system call, and with them a look at
// /proc, as verdicts are remembered. Not for signal handlers.
Verdict TryOut(std::initializer_list<TrialCall> calls);

}  // namespace candor
