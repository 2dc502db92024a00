#pragma once

#include <jvmti.h>

#include <memory>
#include <span>

#include "src/record/sample.h"
#include "src/walker/walker.h"

namespace candor {

// The calling thread's Java stack, in a JVMTI callback or a native method: the frames that
// GetStackTrace gives, with their names sent to the NameFeed.
//
// GetStackTrace decodes every frame anew, so the table walker goes first. It cannot read the frames
// that a virtual thread has left in the heap.
class OwnStack {
 public:
  // `current` is never null: JDK 21 would then halt the mounting of all virtual threads meanwhile,
  // and can deadlock.
  OwnStack(jvmtiEnv* jvmti, const Walker& walker, JNIEnv* jni, jthread current, int depth);
  OwnStack(const OwnStack&) = delete;
  OwnStack& operator=(const OwnStack&) = delete;

  std::span<const RawFrame> Frames() const { return frames_; }  // leaf first
  Outcome TheOutcome() const { return outcome_; }
  bool WasWalked() const { return was_walked_; }  // by the tables

 private:
  // A thread in native code has far more room than this, but not for the deepest stacks.
  static constexpr size_t kNearFrames = 256;

  std::span<RawFrame> RoomFor(size_t frames);
  bool TryTables(const Walker& walker, JNIEnv* jni, size_t depth);
  void AskJvm(jvmtiEnv* jvmti, const Walker& walker, JNIEnv* jni, jthread current, size_t depth);

  std::span<RawFrame> frames_;
  Outcome outcome_ = Outcome::kWhole;
  bool was_walked_ = false;
  std::unique_ptr<std::byte[]> far_;
  alignas(RawFrame) std::byte near_[kNearFrames * sizeof(RawFrame)];
};

}  // namespace candor
