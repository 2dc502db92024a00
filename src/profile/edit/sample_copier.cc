#include "src/profile/edit/sample_copier.h"

namespace candor {

SampleCopier::SampleCopier(const Profile& from, ProfileBuilder& to)
    : from_(from),
      to_(to),
      frames_(from.frames.size(), kNotYet),
      stacks_(from.stacks.Size(), kNotYet) {
  stacks_[StackTree::kEmpty] = StackTree::kEmpty;
}

FrameId SampleCopier::CopyFrame(FrameId frame) {
  if (frames_[frame] == kNotYet) {
    Frame copy = from_.frames[frame];
    copy.function = to_.AddFunction(from_.functions[copy.function]);
    frames_[frame] = to_.AddFrame(copy);
  }
  return frames_[frame];
}

StackId SampleCopier::CopyStack(StackId stack) {
  for (; stacks_[stack] == kNotYet; stack = from_.stacks.Caller(stack)) pending_.push_back(stack);
  StackId copy = stacks_[stack];
  for (; !pending_.empty(); pending_.pop_back()) {
    copy = to_.Stacks().Push(copy, CopyFrame(from_.stacks.Leaf(pending_.back())));
    stacks_[pending_.back()] = copy;
  }
  return copy;
}

Sample SampleCopier::Translate(Sample sample) {
  sample.thread = to_.AddThread(from_.threads[sample.thread]);
  sample.stack = CopyStack(sample.stack);
  return sample;
}

}  // namespace candor
