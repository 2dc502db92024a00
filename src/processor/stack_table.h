#pragma once

#include <memory>
#include <span>
#include <vector>

#include "src/processor/frame_table.h"
#include "src/processor/known_stacks.h"
#include "src/processor/reason.h"

namespace candor {

// Numbers the stacks of one recording.
class StackTable {
 public:
  // A sample's stack, and the first reason why it is not whole.
  struct Built {
    StackId stack = StackTree::kEmpty;
    Reason reason = Reason::kNone;
  };

  explicit StackTable(const Symbols& symbols);

  Built Build(Event event, const SampleView& sample);
  Built Marked(Reason reason);
  StackId Under(std::string_view marker, StackId stack);  // with that for its root

  // Whether Prune can take this stack's leaf away and leave its caller. What a thread waited for,
  // and the marks of dropped and of folded samples, stay with their callers.
  bool CanFold(StackId stack) const;

  // Numbers anew the stacks whose `worth` is over zero, and forgets all else. Those not over
  // `threshold` become their nearest caller that is, then [folded], and have that for their reason.
  // No stack may be worth more than its caller. Returns the new stacks by their old ids.
  std::vector<Built> Prune(std::span<const double> worth, double threshold);

  // For each new generation of the MethodDirectory.
  void ForgetMethodIds();

  const StackTree& Tree() const { return tree_; }
  FrameTable& Frames() { return *frames_; }
  size_t MemorySize() const {
    return frames_->MemorySize() + tree_.MemorySize() + known_.MemorySize();
  }

 private:
  enum class NativeEnd : uint8_t { kNone, kOutermost, kAtJava, kElsewhere, kUnknown };

  template <typename RawFrameType>
  void PushAll(Built& built, std::span<const RawFrameType> leaf_first);
  void PushJava(Built& built, const SampleView& sample);
  void PushKernel(Built& built, std::span<const std::byte> leaf_first);
  void PushWaiter(Built& built, std::span<const std::byte> leaf_first);
  StackId Maker(StackId stack, std::string_view type) const;
  NativeEnd UnwindNative(const SampleView& sample, const NativeHeader& copy);
  void Push(Built& built, FrameId frame) { built.stack = tree_.Push(built.stack, frame); }
  void Mark(Built& built, Reason reason);

  const Symbols symbols_;
  std::unique_ptr<FrameTable> frames_;
  StackTree tree_;
  KnownStacks known_;

  // Of the sample at hand.
  std::vector<NativeFrame> native_frames_;
  std::vector<uint64_t> hashes_;
  std::vector<FrameId> new_frames_;
};

}  // namespace candor
