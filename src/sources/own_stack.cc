#include "src/sources/own_stack.h"

#include <algorithm>
#include <cstring>

#include "src/jvm/method_names.h"

namespace candor {
namespace {

thread_local bool was_deep = false;

// Without an id the walker reads such a method's names each time. GetStackTrace makes the id.
bool IsSlowToWalk(const RawFrame& frame) {
  return frame.kind == RawKind::kInterpreted && !NameFeed::IsId(frame.method);
}

// To give such a frame an id, a JDK before 23 frees memory that other threads may be reading.
bool IsOldVersion(const RawFrame& frame) { return NameFeed::IsOldVersion(frame.method); }

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing `near_` would cost a walk
OwnStack::OwnStack(jvmtiEnv* jvmti, const Walker& walker, JNIEnv* jni, jthread current, int depth) {
  was_walked_ = walker.HasTables() && TryTables(walker, jni, depth);
  if (!was_walked_) AskJvm(jvmti, walker, jni, current, depth);
  was_deep = frames_.size() >= kNearFrames;
}

std::span<RawFrame> OwnStack::RoomFor(size_t frames) {
  if (frames <= kNearFrames) return {reinterpret_cast<RawFrame*>(near_), frames};
  if (!far_) far_ = std::make_unique_for_overwrite<std::byte[]>(frames * sizeof(RawFrame));
  return {reinterpret_cast<RawFrame*>(far_.get()), frames};
}

bool OwnStack::TryTables(const Walker& walker, JNIEnv* jni, size_t depth) {
  std::span<RawFrame> room = RoomFor(was_deep ? depth + 1 : std::min(depth + 1, kNearFrames));
  Walk walk = walker.FromOwnAnchor(jni, room);
  if (walk.outcome == Outcome::kTruncated && room.size() <= depth) {
    room = RoomFor(depth + 1);
    walk = walker.FromOwnAnchor(jni, room);
  }
  if (walk.outcome != Outcome::kWhole && walk.outcome != Outcome::kTruncated) return false;
  frames_ = room.first(walk.frame_count);
  outcome_ = walk.outcome;
  if (std::ranges::any_of(frames_, IsSlowToWalk) && std::ranges::none_of(frames_, IsOldVersion))
    return false;
  for (RawFrame& frame : frames_) {
    // Compiled code has no bytecode while it takes a synchronized method's lock.
    if (frame.kind != RawKind::kJava && frame.kind != RawKind::kInterpreted)
      frame.bci = std::max(frame.bci, 0);
    frame.kind = RawKind::kJava;
  }
  return true;
}

void OwnStack::AskJvm(jvmtiEnv* jvmti, const Walker& walker, JNIEnv* jni, jthread current,
                      size_t depth) {
  static_assert(sizeof(jvmtiFrameInfo) == sizeof(RawFrame));
  const std::span<RawFrame> room = RoomFor(depth + 1);
  jint count = 0;
  if (current == nullptr || jvmti->GetStackTrace(current, 0, static_cast<jint>(room.size()),
                                                 reinterpret_cast<jvmtiFrameInfo*>(room.data()),
                                                 &count) != JVMTI_ERROR_NONE) {
    frames_ = {};
    outcome_ = Outcome::kUnknownState;
    return;
  }
  frames_ = room.first(std::min<size_t>(count, depth));
  outcome_ = std::ssize(frames_) < count ? Outcome::kTruncated : Outcome::kWhole;
  for (RawFrame& frame : frames_) {
    jvmtiFrameInfo given{};
    std::memcpy(&given, &frame, sizeof(given));
    if (!walker.IsTrueId(given.method)) given.method = nullptr;
    FeedNamesOf(jvmti, jni, given.method);
    frame = {.bci = static_cast<int32_t>(given.location),
             .method = reinterpret_cast<uintptr_t>(given.method)};
  }
}

}  // namespace candor
