#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "src/record/sample.h"

namespace candor {

// Why a sample is not whole. It begins with the values of Outcome.
enum class Reason : uint8_t {
  kNone,
  kNoJavaFrames,
  kUnknownJava = static_cast<uint8_t>(Outcome::kUnknownJava),
  kUnknownState = static_cast<uint8_t>(Outcome::kUnknownState),
  kLostSignal = static_cast<uint8_t>(Outcome::kLostSignal),
  kUnknownMethod,
  kUnknownNative,
  kNativeLeftOut,
  kFolded,
  kDropped,
};

// As the ledger and the bracketed frames spell them; docs/ledger.md explains each.
inline constexpr std::array kReasonNames = std::to_array<std::string_view>(
    {"", "no_Java_frames", "truncated", "frozen", "broken", "GC_active", "unknown_not_Java",
     "not_walkable_not_Java", "unknown_Java", "not_walkable_Java", "deoptimization",
     "unknown_state", "unsampled", "lost_signal", "unknown_method", "unknown_native",
     "native_left_out", "folded", "dropped"});
static_assert(kReasonNames.size() == static_cast<size_t>(Reason::kDropped) + 1);

constexpr Reason ReasonFor(Outcome outcome) { return static_cast<Reason>(outcome); }
constexpr std::string_view NameOf(Reason reason) {
  return kReasonNames.at(static_cast<size_t>(reason));
}

}  // namespace candor
