#pragma once

#include <string>
#include <vector>

#include "src/native/native_unwinder.h"
#include "src/profile/profile.h"

namespace candor {

struct NamedNativeFrame {
  NativeFrame frame;
  std::string name;
  FrameKind kind;
};

// The native frames of an exported profile that have no function yet. Their names are in files,
// which the processor's thread must not wait for. This stands alone, so any thread may use it.
struct NamelessFrames {
  // Reads symbol tables and completes the profile. Returns what it found, for FrameTable::Learn.
  std::vector<NamedNativeFrame> NameIn(Profile& profile) const;

  std::vector<NativeFrame> frames;
  std::vector<FrameId> places;  // of each, in the profile
  NativeUnwinder::Describer describe;
};

}  // namespace candor
