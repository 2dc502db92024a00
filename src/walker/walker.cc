#include "src/walker/walker.h"

#include <algorithm>

#include "src/base/clock.h"
#include "src/jvm/name_feed.h"
#include "src/walker/asgct.h"
#include "src/walker/tables.h"

namespace candor {
namespace {

constexpr int kDeepStack = 128;

// AsyncGetCallTrace ends in silence at a frame that it mistrusts, which shows only in the root.
bool EndsAt(const RawFrame& root, const Walk& walk, std::span<const RawFrame> frames) {
  return walk.outcome == Outcome::kWhole && root.method != 0 &&
         frames[walk.frame_count - 1].method == root.method;
}

bool AreAllNamed(std::span<const RawFrame> frames) {
  return std::ranges::all_of(frames,
                             [](const RawFrame& frame) { return TheNameFeed().Has(frame.method); });
}

bool LacksAnId(std::span<const RawFrame> frames) {
  return std::ranges::any_of(frames,
                             [](const RawFrame& frame) { return !NameFeed::IsId(frame.method); });
}

}  // namespace

Walk Walker::Run(JNIEnv* jni, void* context, History& history, std::span<RawFrame> frames) const {
  if (jni == nullptr) return {Outcome::kNoJavaFrames};
  if (cache_ == nullptr) return WalkWithAsgct(async_get_call_trace_, jni, context, frames);
  if (last_coarse_id_ != 0) {
    const int32_t id = CompileIdAt(layout_, context);
    if (id > 0 && id <= last_coarse_id_)
      in_coarse_code_ns_.store(NowNs(), std::memory_order_relaxed);
  }
  const auto is_asgct_safe = [&] {
    const bool has_virtual_threads = layout_.thaw_return != 0;
    return arch::kIsAsgctSafeAnywhere ||
           (!has_virtual_threads && IsInCompiledBody(layout_, jni, context));
  };
  if (choice_ == Choice::kAsgct && is_asgct_safe())
    return RunAsgctAlone(jni, context, history, frames);
  if (choice_ == Choice::kAuto && arch::kIsAsgctSafeAnywhere && !history.was_deep &&
      !history.may_be_carrier && !history.needed_names && history.root.method != 0 &&
      IsInCompiledBody(layout_, jni, context)) {
    const Walk walk = WalkWithAsgct(async_get_call_trace_, jni, context, frames);
    history.was_deep = walk.frame_count >= kDeepStack;
    history.may_be_carrier = MayHoldCarrier(walk, frames);
    if (!history.may_be_carrier && EndsAt(history.root, walk, frames) &&
        AreAllNamed(frames.first(walk.frame_count))) {
      return walk;
    }
  }
  return RunTables(jni, context, history, frames);
}

Walk Walker::FromOwnAnchor(JNIEnv* jni, std::span<RawFrame> frames) const {
  return WalkFromOwnAnchor(layout_, *cache_, jni, frames);
}

bool Walker::IsTrueId(jmethodID id) const {
  const auto key = reinterpret_cast<uintptr_t>(id);
  return !HasTables() || !layout_.method.id_points_to_it || TheNameFeed().Has(key) ||
         PointsToMethod(layout_, *cache_, key);
}

Walk Walker::FromContext(JNIEnv* jni, const void* context, std::span<RawFrame> frames) const {
  return WalkWithTables(layout_, *cache_, jni, context, frames);
}

Look Walker::LookAt(JNIEnv* jni, std::span<RawFrame> frames) const {
  return LookWithTables(layout_, *cache_, jni, frames);
}

bool Walker::RunsJava(JNIEnv* jni) const { return RunsJavaWithTables(layout_, jni); }

bool Walker::RunsNative(JNIEnv* jni) const { return RunsNativeWithTables(layout_, jni); }

uintptr_t Walker::Identify(JNIEnv* jni) const { return IdentifyWithTables(layout_, jni); }

Walk Walker::RunTables(JNIEnv* jni, void* context, History& history,
                       std::span<RawFrame> frames) const {
  const uint32_t sent = TheNameFeed().SentCount();
  const Walk walk = WalkWithTables(layout_, *cache_, jni, context, frames);
  history.needed_names =
      TheNameFeed().SentCount() != sent || LacksAnId(frames.first(walk.frame_count));
  history.was_deep = walk.frame_count >= kDeepStack || walk.outcome == Outcome::kTruncated;
  if (walk.outcome == Outcome::kWhole && walk.frame_count > 0) {
    history.root = frames[walk.frame_count - 1];
  }
  return walk;
}

// The tables only copy names, judge where the stack truly ends, and stand in where an id is
// missing.
Walk Walker::RunAsgctAlone(JNIEnv* jni, void* context, History& history,
                           std::span<RawFrame> frames) const {
  Walk walk = WalkWithAsgct(async_get_call_trace_, jni, context, frames);
  if (LacksAnId(frames.first(walk.frame_count))) return RunTables(jni, context, history, frames);
  if (!AreAllNamed(frames.first(walk.frame_count))) {
    RunTables(jni, context, history, frames);
    walk = WalkWithAsgct(async_get_call_trace_, jni, context, frames);
  }
  if (walk.outcome != Outcome::kWhole ||
      (EndsAt(history.root, walk, frames) && !MayHoldCarrier(walk, frames))) {
    return walk;
  }
  const Walk judged = RunTables(jni, context, history, frames);
  const bool has_end = judged.outcome == Outcome::kWhole || judged.outcome == Outcome::kFrozen;
  const uintptr_t root = judged.frame_count == 0 ? 0 : frames[judged.frame_count - 1].method;
  if (NameFeed::IsMadeUp(root)) return judged;
  walk = WalkWithAsgct(async_get_call_trace_, jni, context, frames);
  for (uint16_t count = walk.frame_count; has_end && count > 0; --count) {
    if (frames[count - 1].method == root) return {judged.outcome, count};
  }
  return {Outcome::kBroken, walk.frame_count};
}

// AsyncGetCallTrace passes over a virtual thread's frozen frames, and through the native method
// that runs it into its carrier's.
bool Walker::MayHoldCarrier(const Walk& walk, std::span<const RawFrame> frames) const {
  constexpr int32_t kNativeMethod = -3;
  return layout_.thaw_return != 0 && walk.frame_count > 0 &&
         std::ranges::count(frames.subspan(1, walk.frame_count - 1), kNativeMethod,
                            &RawFrame::bci) > 0;
}

}  // namespace candor
