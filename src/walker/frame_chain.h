#pragma once

#include <optional>
#include <span>

#include "src/arch/arch.h"
#include "src/walker/sites.h"

namespace candor {

// Follows finished frames, which the JVM's tables describe, from one of them to the outermost, and
// lists their methods. It checks each step, so a wrong start soon fails. For one walk.
class FrameChain {
 public:
  struct Interpreted {
    RawFrame shown;
    AddressRange bytecodes;
    uintptr_t last_sp;  // zero unless it is calling Java code
    arch::Frame caller;
  };

  FrameChain(const VmLayout& layout, DecodeCache& cache, uintptr_t thread, const arch::Stack& stack,
             std::span<RawFrame> frames)
      : layout_(layout),
        thread_(thread),
        stack_(stack),
        methods_(layout, cache, memory_),
        sites_(layout, cache, memory_, methods_),
        frames_(frames) {}

  // `called_java` demands that the frame is in a call to Java code. Returns kWhole, kFrozen,
  // kTruncated or kBroken.
  Outcome Follow(arch::Frame frame, bool called_java);

  // Single frames, without listing them.
  std::optional<Interpreted> InterpretedAt(arch::Frame frame);
  const Site* SiteAt(arch::Frame frame);
  bool IsEntryFrame(uintptr_t fp) const { return CallWrapperOf(fp) != 0; }
  arch::Frame FrameOfAnchor(uintptr_t anchor) const;

  void Add(const RawFrame& frame) {
    if (count_ < frames_.size()) frames_[count_] = frame;
    ++count_;
  }
  void Add(const Site& site) {
    for (size_t i = 0; i < site.MethodCount(); ++i) Add(site.MethodAt(i));
  }
  void AddStub(uintptr_t pc) { Add({.bci = -1, .kind = RawKind::kStub, .method = pc}); }

  void HideStubs() { shows_stubs_ = false; }

  // Counts those that found no room too.
  size_t Count() const { return count_; }
  void RewindTo(size_t count) { count_ = count; }

  // The JVM's list of frames that it is turning from compiled into interpreted, or zero.
  uintptr_t DeoptimizedFrames() const {
    return Peek<uintptr_t>(thread_ + layout_.thread.deoptimized_frames);
  }

  Memory& GetMemory() { return memory_; }
  Sites& GetSites() { return sites_; }

 private:
  // Each moves `frame` to its caller, or returns how the chain ends.
  using End = std::optional<Outcome>;
  End StepInterpreted(arch::Frame& frame);
  End StepEntry(arch::Frame& frame);
  End StepCompiled(const Site& site, arch::Frame& frame);
  End StepStub(arch::Frame& frame, bool is_first);
  End StepUpcall(const Blob& stub, arch::Frame& frame);
  End StepSkeletons(uintptr_t list, arch::Frame& frame);
  End LeaveBy(uintptr_t anchor, arch::Frame& frame);
  uintptr_t CallWrapperOf(uintptr_t fp) const;

  const VmLayout& layout_;
  const uintptr_t thread_;
  const arch::Stack stack_;
  Memory memory_;
  Methods methods_;
  Sites sites_;
  const std::span<RawFrame> frames_;
  size_t count_ = 0;
  bool called_java_ = false;
  bool shows_stubs_ = true;

  // Over all attempts, so that garbage cannot hold the handler for long.
  int steps_left_ = 2 * kMaxDepth;
};

}  // namespace candor
