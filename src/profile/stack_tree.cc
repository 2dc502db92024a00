#include "src/profile/stack_tree.h"

#include <algorithm>

namespace candor {

std::vector<FrameId> StackTree::Frames(StackId stack) const {
  std::vector<FrameId> frames;
  for (; stack != kEmpty; stack = Caller(stack)) frames.push_back(Leaf(stack));
  std::ranges::reverse(frames);
  return frames;
}

}  // namespace candor
