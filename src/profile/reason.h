#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace candor {

// Why a sample is not whole: a row of kReasons. It begins with the values of the walker's Outcome.
enum class Reason : uint8_t {
  kNone,
  kNoJavaFrames,
  kTruncated,
  kUnknownJava = 8,
  kUnknownState = 11,
  kUnsampled,
  kLostSignal,
  kUnknownMethod,
  kUnknownNative,
  kNativeLeftOut,
  kFolded,
  kDropped,
  kFailedWalk,   // in the JDK's recordings
  kProfileFull,  // in files from before folding
};

struct ReasonInfo {
  std::string_view name;     // in the ledger, and in brackets as a frame
  std::string_view meaning;  // of such samples; docs/ledger.md says more
};

inline constexpr std::string_view kRefusedWalk = "Refused by AsyncGetCallTrace";
inline constexpr auto kReasons = std::to_array<ReasonInfo>({
    {"", "Incomplete"},
    {"no_Java_frames", "Of a thread without Java frames, while native frames were off"},
    {"truncated", "Deeper than the depth option allows, so the outer frames are missing"},
    {"frozen", "Of a virtual thread whose outer frames were still in the heap"},
    {"broken", "With Java frames that end before the outermost"},
    {"GC_active", kRefusedWalk},
    {"unknown_not_Java", kRefusedWalk},
    {"not_walkable_not_Java", kRefusedWalk},
    {"unknown_Java", "With a Java caller that could not be found"},
    {"not_walkable_Java", kRefusedWalk},
    {"deoptimization", "Taken while the JVM rebuilt frames"},
    {"unknown_state", "Taken while the thread was on another stack"},
    {"unsampled", "Time on a thread’s clock during which no signal found it at work"},
    {"lost_signal", "Time during which the sampling signal was blocked or taken"},
    {"unknown_method", "With a method that could not be named safely"},
    {"unknown_native", "With native frames whose caller is unknown"},
    {"native_left_out", "Without their native frames, as the buffer was over half full"},
    {"folded", "Among the rarest, and folded into their callers to stay within the memory option"},
    {"dropped", "Dropped, for coming faster than they could be kept"},
    {"failed_walk", "Whose stack the JDK could not walk"},
    {"profile_full", "Taken after the profile had reached its size limit"},
});
static_assert(kReasons.size() == static_cast<size_t>(Reason::kProfileFull) + 1);

constexpr const ReasonInfo& InfoOf(Reason reason) {
  return kReasons.at(static_cast<size_t>(reason));
}

constexpr std::string_view NameOf(Reason reason) { return InfoOf(reason).name; }

// kNone for any other name, such as that of another tool's reason.
constexpr Reason FindReason(std::string_view name) {
  for (size_t place = 0; place < kReasons.size(); ++place) {
    if (kReasons.at(place).name == name) return static_cast<Reason>(place);
  }
  return Reason::kNone;
}

// The frame that stands where the missing ones would.
inline std::string MarkerName(std::string_view reason) {
  return std::string("[").append(reason).append("]");
}

// Files and frame tables hold a marker by its name. Only what makes a Frame of one needs this.
constexpr Reason ReasonOfMarker(std::string_view name) {
  return name.size() < 2 ? Reason::kNone : FindReason(name.substr(1, name.size() - 2));
}

}  // namespace candor
