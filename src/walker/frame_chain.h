#pragma once

#include <optional>
#include <span>

#include "src/walker/sites.h"
#include "src/walker/x86_64.h"

namespace candor {

// Follows finished frames, which the JVM's tables describe, from one of them to the outermost, and
// lists their methods. It checks each step, so a wrong start soon fails. For one walk.
class FrameChain {
 public:
  struct Interpreted {
    RawFrame shown;
    AddressRange bytecodes;
    uintptr_t last_sp;  // zero unless it is calling Java code
    cpu::Frame caller;
  };

  FrameChain(const VmLayout& layout, DecodeCache& cache, uintptr_t thread, const Stack& stack,
             std::span<RawFrame> frames)
      : layout_(layout),
        thread_(thread),
        stack_(stack),
        methods_(layout, cache, memory_),
        sites_(layout, cache, memory_, methods_),
        frames_(frames) {}

  // `called_java` demands that the frame is in a call to Java code. Returns kWhole, kFrozen,
  // kTruncated or kBroken.
  Outcome Follow(cpu::Frame frame, bool called_java);

  // Single frames, without listing them.
  std::optional<Interpreted> InterpretedAt(cpu::Frame frame);
  const Site* SiteAt(cpu::Frame frame);
  bool IsEntryFrame(uintptr_t fp) const { return CallWrapperOf(fp) != 0; }
  cpu::Frame FrameOfAnchor(uintptr_t anchor) const;

  void Add(const RawFrame& frame) {
    if (count_ < frames_.size()) frames_[count_] = frame;
    ++count_;
  }
  void Add(const Site& site) {
    for (size_t i = 0; i < site.MethodCount(); ++i) Add(site.MethodAt(i));
  }
  void AddStub(uintptr_t pc) { Add({.bci = -1, .kind = RawKind::kStub, .method = pc}); }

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
  End StepInterpreted(cpu::Frame& frame);
  End StepEntry(cpu::Frame& frame);
  End StepCompiled(const Site& site, cpu::Frame& frame);
  End StepStub(cpu::Frame& frame, bool is_first);
  End StepUpcall(const Blob& stub, cpu::Frame& frame);
  End StepSkeletons(uintptr_t list, cpu::Frame& frame);
  End LeaveBy(uintptr_t anchor, cpu::Frame& frame);
  uintptr_t CallWrapperOf(uintptr_t fp) const;

  const VmLayout& layout_;
  const uintptr_t thread_;
  const Stack stack_;
  Memory memory_;
  Methods methods_;
  Sites sites_;
  const std::span<RawFrame> frames_;
  size_t count_ = 0;
  bool called_java_ = false;

  // Over all attempts, so that garbage cannot hold the handler for long.
  int steps_left_ = 2 * kMaxDepth;
};

}  // namespace candor
