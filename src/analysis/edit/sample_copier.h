#pragma once

#include <vector>

#include "src/analysis/edit/profile_builder.h"

namespace candor {

// Gives one profile's frames, stacks and samples their ids in a builder. Only what is asked for
// is copied, but for the JVMs: a part without samples still says what was recorded.
class SampleCopier {
 public:
  SampleCopier(const Profile& from, ProfileBuilder& to);

  FrameId CopyFrame(FrameId frame);
  StackId CopyStack(StackId stack);
  uint32_t CopyThread(Thread thread);

  // The sample with the builder's ids. It is not added.
  Sample Translate(Sample sample);

  // Widens the builder's timeline by this profile's. `rows` has, for each of its samples, the index
  // that the builder gave it, or kLeftOut.
  static constexpr uint32_t kLeftOut = UINT32_MAX;
  void CopyTimeline(const std::vector<uint32_t>& rows);

 private:
  static constexpr uint32_t kNotYet = UINT32_MAX;

  const Profile& from_;
  ProfileBuilder& to_;
  std::vector<uint32_t> jvms_;
  std::vector<FrameId> frames_;
  std::vector<StackId> stacks_;
  std::vector<uint32_t> labels_;
  std::vector<StackId> pending_;
};

}  // namespace candor
